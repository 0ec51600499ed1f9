#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/mesh/axes.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::contact {
namespace {

/// A piece's hull must fill this share of a round part's volume.
constexpr double round_fill = 0.86;
constexpr double cylinder_fill = 0.8;
/// A protrusion counts as a knob if it covers no more than this share of its side of a box.
constexpr double knob_share = 0.12;
/// How far a piece may stick out of its part, as a share of the gap.
constexpr double max_left_out = 0.92;
/// A hull with this many corners is not simplified further.
constexpr std::size_t plain_enough = 10;

/// Gives a sheet the thickness that engines need, on the side where it changes neither the floor nor the top.
void thicken(const Task& task, const ModelPiece& piece, std::vector<Vec3>& points) {
    const Aabb& model = task.analysis.bounds;
    const Box box = box_around(task, points);
    const bool has_sheets = std::ranges::any_of(piece.faces, &ModelPiece::Face::is_sheet);
    for (int axis = 0; axis < 3; ++axis) {
        if (2 * box.half[axis] > task.flush * (has_sheets ? 2.5 : 0.01)) continue;
        const Vec3& normal = box.axes[axis];
        const double thickness = std::min(0.3 * task.gap, 0.02 * task.analysis.size);
        const bool is_level = std::abs(normal.y) > 0.99;
        const bool is_floor = is_level && box.center.y < model.min.y + 2 * task.flush;
        const bool is_top = is_level && box.center.y > model.max.y - 2 * task.flush;
        const double under_floor = std::min(thickness, 0.75 * floor_tolerance * task.analysis.size);
        const double down = is_top ? (is_floor ? under_floor : thickness) : is_floor ? 0 : thickness / 2;
        const double up = is_top ? 0 : thickness - down;
        const Vec3 rising = normal * std::copysign(1.0, normal.y);
        for (std::size_t i = 0, count = points.size(); i < count; ++i) {
            points.push_back(points[i] - rising * down);
            points[i] += rising * up;
        }
    }
}

/// Returns the convex hull of a piece and its mirror images.
Mesh outline_of(const Task& task, const ModelPiece& piece, std::span<const Plane> shaves, MirrorSet mirrors) {
    const RoughHull rough = rough_hull(piece.points, 0.01 * task.flush, 256);
    std::vector<Vec3> points;
    for (const Affine& image : task.images(mirrors)) {
        for (const Vec3& corner : rough.corners) points.push_back(image(corner));
    }
    thicken(task, piece, points);
    if (!shaves.empty()) {
        Polytope shaved(bounding_box(points, task.frame));
        for (const Affine& image : task.images(mirrors)) {
            for (const Plane& plane : shaves) shaved.clip(mirrored(plane, image));
        }
        shaved = shaved.clipped_by(face_planes(convex_hull(points).value_or(Mesh())));
        if (!shaved.empty()) points = shaved.corners();
    }
    return convex_hull(points).value_or(surface_mesh(bounding_box(points, task.frame)));
}

/// Moves each upright side of a box in to a large flat face, if only knobs stand out from that.
Box without_knobs(const Task& task, const ModelPiece& piece, Box box) {
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const Vec3 normal = box.axes[axis] * (side % 2 ? 1.0 : -1.0);
        if (std::abs(normal.y) > 0.1) continue;
        const Plane outer = Plane::through(box.center + normal * box.half[axis], normal);
        const auto is_cut = [&](const Plane& cut) { return dot(cut.normal, normal) > 0.9; };
        if (std::ranges::any_of(piece.cuts, is_cut)) continue;
        std::vector<std::pair<double, double>> layers;
        for (const ModelPiece::Face& face : piece.faces) {
            const double depth = outer.offset - extent_along(piece.corners_of(face), normal).y;
            const double facing = dot(face.normal, normal);
            if (facing > 0.01) layers.emplace_back(depth, facing * piece.area_of(face));
        }
        std::ranges::sort(layers);
        const double side_area = 4 * box.half[(axis + 1) % 3] * box.half[(axis + 2) % 3];
        double seen = 0;
        const auto first_flat = std::ranges::find_if(
            layers, [&](const auto& layer) { return (seen += layer.second) > knob_share * side_area; });
        if (first_flat == layers.end()) continue;
        const double depth = first_flat->first;
        if (depth < task.flush || depth > std::min(0.8 * task.gap, box.half[axis] / 2)) continue;
        box.center -= normal * (depth / 2);
        box.half[axis] -= depth / 2;
    }
    return box;
}

/// Tries candidate parts from the simplest on, and keeps the first that is valid.
class Shaper {
public:
    Shaper(const Task& task, const ModelPiece& piece, std::span<const Plane> shaves, MirrorSet mirrors,
           std::span<const Affine> images)
        : task_(task),
          piece_(piece),
          mirrors_(mirrors),
          images_(images),
          outline_(outline_of(task, piece, shaves, mirrors)),
          result_{box_around(task, outline_.vertices)} {}

    Shaped run() {
        std::vector<Shape> primitives = primitives_around(task_, outline_.vertices);
        if (task_.allows(ShapeType::hull)) {
            if (try_ramp() || try_primitives(primitives) || try_hulls()) return result_;
        }
        Shaped nearest_hull = result_;
        std::ranges::stable_sort(primitives, {},
                                 [&](const Shape& part) { return std::pair(!keeps_level(part), volume_of(part)); });
        if (std::ranges::any_of(primitives, [&](const Shape& part) { return take(part); })) return result_;
        if (task_.allows(ShapeType::hull) || primitives.empty()) return nearest_hull;
        take(primitives[0]);
        return result_;
    }

private:
    bool take(const Shape& part) {
        const Shape even = symmetrised(part);
        result_ = {even};
        for (const Affine& image : images_) {
            result_.fault = task_.fault_of(mirrored(even, image));
            if (!result_.fault) continue;
            result_.fault = image.inverse()(*result_.fault);
            return false;
        }
        const World world(make_collider({even}));
        const auto is_near = [&](const Vec3& point) {
            return closest_point(world, point, max_left_out * task_.gap).has_value();
        };
        result_.is_valid = std::ranges::all_of(outline_.vertices, is_near) && keeps_top(world);
        return result_.is_valid;
    }

    /// Returns whether a part covers nearly all of the level top within its piece.
    [[nodiscard]] bool keeps_top(const World& part) const {
        const LevelTop& top = task_.analysis.top;
        if (!top.applies()) return true;
        const double tolerance = 0.9 * top_tolerance * task_.analysis.size;
        const std::vector<Plane> planes = face_planes(outline_);
        int within = 0;
        int lost = 0;
        for (std::size_t i = 0; i < top.points.size(); i += 7) {
            if (height_above(planes, top.points[i] - upward * tolerance) > 0) continue;
            ++within;
            lost += static_cast<int>(!raycast(
                part, {top.points[i] + upward * task_.analysis.size, -upward, task_.analysis.size + tolerance}));
        }
        return lost <= 1 + within / 15;
    }

    /// A box that has lost a knob on one side loses as much on the other.
    [[nodiscard]] Shape symmetrised(const Shape& part) const {
        if (type_of(part) != ShapeType::box || mirrors_ == 0) return part;
        std::vector<Vec3> corners;
        for (const Affine& image : task_.images(mirrors_)) {
            for (int i = 0; i < 8; ++i) corners.push_back(image(std::get<Box>(part).corner(i)));
        }
        return bounding_box(corners, std::get<Box>(part).axes);
    }

    bool take_hull(std::span<const Vec3> corners) {
        const Result<Hull> hull = Hull::around(corners);
        return hull && std::ssize(hull->mesh().vertices) <= task_.options.hull_vertices && take(*hull);
    }

    /// Returns whether a part is flat where its piece is a foot or a level top.
    [[nodiscard]] bool keeps_level(const Shape& part) const {
        const ContactChecker::Analysis& analysis = task_.analysis;
        const Aabb box = outline_.bounds();
        const bool is_foot =
            analysis.base.stands && bounds(part).min.y < analysis.bounds.min.y + floor_tolerance * analysis.size;
        const bool is_top =
            analysis.top.applies() && box.max.y > analysis.bounds.max.y - 2 * top_tolerance * analysis.size;
        const bool is_upright = match(
            part, [](const Box& upright) { return max_magnitude(upward * upright.axes) > 1 - 1e-9; },
            [](const Cylinder& cylinder) { return std::abs(normalize(cylinder.b - cylinder.a).y) > 1 - 1e-9; },
            [](const auto&) { return false; });
        return is_upright || (!is_foot && !is_top);
    }

    bool try_ramp() {
        if (!task_.may_drop_detail) return false;
        return std::ranges::any_of(ramps_over(task_, piece_, outline_),
                                   [&](const auto& corners) { return take_hull(corners); });
    }

    /// Tries only the primitives that closely match the piece.
    bool try_primitives(std::span<const Shape> primitives) {
        const double volume = outline_.signed_volume();
        const auto is_like = [&](const Shape& part, double fill) {
            return keeps_level(part) && volume >= fill * volume_of(part);
        };
        for (const Shape& part : primitives) {
            if (type_of(part) == ShapeType::box && task_.may_drop_detail) {
                const Box trimmed = without_knobs(task_, piece_, std::get<Box>(part));
                const bool is_trimmed = trimmed.half != std::get<Box>(part).half;
                if (is_trimmed && is_like(part, 0.9 * boxy_fill) && is_like(trimmed, boxy_fill) && take(trimmed))
                    return true;
            }
            if (is_like(part, min_fill_of(part)) && take(part)) return true;
        }
        return false;
    }

    /// Among other parts, the more a box's corners stick out, the more of it the piece must fill.
    [[nodiscard]] double min_fill_of(const Shape& part) const {
        if (type_of(part) == ShapeType::cylinder) return cylinder_fill;
        if (type_of(part) != ShapeType::box) return round_fill;
        if (piece_.cuts.empty()) return boxy_fill;
        const std::vector<Plane> planes = face_planes(outline_);
        double farthest = 0;
        for (const Vec3& corner : surface_mesh(part).vertices)
            farthest = std::max(farthest, height_above(planes, corner));
        if (farthest < 0.35 * task_.gap) return 0.6;
        // In a round model, the corners of a thin plate would stick out as spikes.
        if (!task_.is_blocky && farthest > min_component(bounds(part).size())) return 1;
        return farthest < 0.7 * task_.gap ? boxy_fill : 0.93;
    }

    bool try_hulls() {
        const std::vector<Vec3>& exact = outline_.vertices;
        if (exact.size() <= plain_enough && take_hull(exact)) return true;
        const Vec3 half = box_around(task_, exact).half;
        const double width = 2 * (half.x + half.y + half.z - max_component(half) - min_component(half));
        // A small part among others need not be finer than the rest.
        const double coarsest = std::clamp(0.09 * width, piece_.cuts.empty() ? 0 : 0.22 * task_.gap, 0.4 * task_.gap);
        for (const double share : {1.0, 0.6, 0.3, 0.12, 0.04}) {
            const double tolerance = share * coarsest;
            std::vector<Vec3> corners = lathe_hull(task_, outline_, tolerance);
            if (corners.empty()) corners = bevelled_box(task_, outline_, piece_.cuts, mirrors_, 0.7 * tolerance);
            if (corners.size() < exact.size() && take_hull(corners)) return true;
            if (corners.size() >= exact.size() && take_hull(exact)) return true;
        }
        if (take_hull(exact) || std::ssize(exact) <= task_.options.hull_vertices) return result_.is_valid;
        return take_hull(inscribed_hull(task_, outline_, mirrors_));
    }

    const Task& task_;
    const ModelPiece& piece_;
    MirrorSet mirrors_;
    std::span<const Affine> images_;
    Mesh outline_;
    Shaped result_;
};

}  // namespace

Shaped shape_for(const Task& task, const ModelPiece& piece, std::span<const Plane> shaves, MirrorSet mirrors,
                 std::span<const Affine> images) {
    assert(!piece.points.empty() && !images.empty());
    return Shaper(task, piece, shaves, mirrors, images).run();
}

Shape mirrored(const Shape& part, const Affine& image) {
    if (image == Affine{}) return part;
    if (type_of(part) != ShapeType::box) return transformed(part, image);
    const Box& box = std::get<Box>(part);
    const Mat3 turned = image.linear * box.axes;
    const Mat3 axes = nearest_upright(turned);
    return Box{image(box.center),
               {dot(absolute(axes[0] * turned), box.half), dot(absolute(axes[1] * turned), box.half),
                dot(absolute(axes[2] * turned), box.half)},
               axes};
}

}  // namespace hitlab::contact
