#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::contact {
namespace {

// These are the shares of a primitive's volume that a piece's hull must fill.
constexpr double round_fill = 0.86;
constexpr double cylinder_fill = 0.8;
/// A cylinder may be this much wider than its piece: as much as for an octagon, or for a floor, which may be a tile, a
/// 12-sided one.
constexpr double max_unevenness = 0.09;
constexpr double max_floor_unevenness = 0.04;
/// The cosine of 60 degrees. A sheet that is no steeper may be a ramp.
constexpr double steepest_sheet = 0.5;
/// Among other parts, a box whose corners stick out by less than so many gaps needs so much.
constexpr std::array<std::pair<double, double>, 3> box_fills{{{0.35, 0.6}, {0.7, boxy_fill}, {infinity, 0.93}}};

/// A protrusion counts as a knob if it covers no more than this share of its side of a box.
constexpr double knob_share = 0.12;
/// On a door's jamb, so does the beginning of the arch.
constexpr double jamb_knob_share = 0.45;
/// The depths by which the sides of a rounded box are moved in, in gaps.
constexpr std::array<double, 3> pinches{0.12, 0.25, 0.4};

/// A hull with this many corners is not simplified further.
constexpr std::size_t plain_enough = 10;
/// A hull may first be off its outline by this share of its width, within these bounds in gaps.
constexpr double coarse_share = 0.09;
constexpr Vec2 coarse_bounds(0.22, 0.4);
constexpr std::array<double, 5> refinements{1, 0.6, 0.3, 0.12, 0.04};
constexpr std::size_t max_outline_corners = 256;

/// Gives a sheet the thickness that engines need. What is walked on gets it below.
void thicken(const Task& task, const ModelPiece& piece, double thickness, std::vector<Vec3>& points) {
    const Analysis& analysis = task.analysis;
    const Box box = bounding_box(points, spread_axes(points));
    const bool has_sheets = std::ranges::any_of(piece.faces, &ModelPiece::Face::is_sheet);
    const bool has_ground = !analysis.floors.all().empty() || !analysis.floors.slopes().empty();
    for (int axis = 0; axis < 3; ++axis) {
        if (2 * box.half[axis] > (has_sheets ? 2.5 * task.tolerance.flush : task.tolerance.rounding)) continue;
        const Vec3& normal = box.axes[axis];
        const bool is_trodden =
            std::abs(normal.y) > (has_ground || analysis.passage.leads_up() ? steepest_sheet : nearly_parallel);
        const Vec3 rising = is_trodden ? upward : normal;
        const bool stands_on_it = analysis.stance.is_foot(box.center.y);
        const double up = !is_trodden ? thickness / 2 : stands_on_it && !has_ground ? thickness : 0;
        const double lowest = analysis.stance.applies() ? analysis.ground - task.tolerance.flush / 4 : -infinity;
        for (std::size_t i = 0, count = points.size(); i < count; ++i) {
            points.push_back(points[i] - rising * (thickness - up));
            points[i] += rising * up;
            if (is_trodden) points.back().y = std::max(points.back().y, lowest);
        }
        for (Vec3& point : points) {
            for (const Plane& side : analysis.tile.sides()) point -= side.normal * std::max(side.height(point), 0.0);
        }
    }
}

Mesh hull_or_box(const Task& task, std::span<const Vec3> points) {
    Result<Mesh> hull = convex_hull(points);
    return hull ? *std::move(hull) : surface_mesh(bounding_box(points, task.frame));
}

/// Returns the convex hull of a piece and its mirror images.
Mesh hull_of(const Task& task, const ModelPiece& piece, MirrorSet mirrors, double thickness) {
    const RoughHull rough = rough_hull(piece.points, task.tolerance.rounding, max_outline_corners);
    std::vector<Vec3> points;
    for (const Affine& image : task.images(mirrors)) {
        for (const Vec3& corner : rough.corners) points.push_back(image(corner));
    }
    thicken(task, piece, thickness, points);
    return hull_or_box(task, points);
}

/// Clips a convex mesh by some planes and their mirror images.
Mesh shaved(const Task& task, const Mesh& hull, std::span<const Plane> shaves, MirrorSet mirrors) {
    if (shaves.empty()) return hull;
    Polytope solid(bounding_box(hull.vertices, task.frame));
    for (const Affine& image : task.images(mirrors)) {
        for (const Plane& plane : shaves) solid.clip(placed(plane, image));
    }
    solid = solid.clipped_by(face_planes(hull));
    return solid.empty() ? hull : hull_or_box(task, solid.corners());
}

/// Moves each upright side of a box in to a large flat face, if only knobs stand out from that.
Box without_knobs(const Task& task, const ModelPiece& piece, const Box& box) {
    Box trimmed = box;
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const Vec3 normal = box.axes[axis] * (side % 2 ? 1.0 : -1.0);
        const Plane outer = Plane::through(box.center + normal * box.half[axis], normal);
        const auto is_there = [&](const Plane& other) {
            return dot(other.normal, normal) > nearly_parallel &&
                   other.height(box.center) > outer.height(box.center) - task.tolerance.flush;
        };
        if (std::abs(normal.y) > 1 - nearly_parallel || std::ranges::any_of(piece.cuts, is_there) ||
            std::ranges::any_of(task.analysis.tile.sides(), is_there))
            continue;
        std::vector<std::pair<double, double>> layers;
        for (const ModelPiece::Face& face : piece.faces) {
            const double depth = outer.offset - extent_along(piece.corners_of(face), normal).y;
            if (const double facing = dot(face.normal, normal); facing > 0)
                layers.emplace_back(depth, facing * piece.area_of(face));
        }
        std::ranges::sort(layers);
        const auto is_beside = [&](const Bore& bore) {
            const double apart = outer.height(bore.center);
            return bore.passage && std::abs(dot(bore.axis, normal)) < 1 - parallel && apart > 0 && apart < bore.radius;
        };
        const double share =
            std::ranges::any_of(task.analysis.openings.bores(), is_beside) ? jamb_knob_share : knob_share;
        const double side_area = 4 * box.half[(axis + 1) % 3] * box.half[(axis + 2) % 3];
        double seen = 0;
        const auto first_flat =
            std::ranges::find_if(layers, [&](const auto& layer) { return (seen += layer.second) > share * side_area; });
        if (first_flat == layers.end()) continue;
        const double depth = first_flat->first;
        if (depth < task.tolerance.rounding || depth > std::min(task.tolerance.shaved, box.half[axis] / 2)) continue;
        trimmed.center -= normal * (depth / 2);
        trimmed.half[axis] -= depth / 2;
    }
    return trimmed;
}

/// Offers parts for a piece, from the simplest on, and keeps the first that is valid.
class Shaper {
public:
    Shaper(const Task& task, const ModelPiece& piece, const Estimate& estimate, MirrorSet mirrors,
           std::span<const Affine> images, double thickness)
        : task_(task), piece_(piece), estimate_(estimate), mirrors_(mirrors), images_(images) {
        const Mesh hull = hull_of(task, piece, mirrors, thickness);
        for (const Affine& image : images) {
            Mesh moved;
            moved.append(hull, image);
            outlines_.emplace_back(std::move(moved));
        }
        outline_ = shaved(task, hull, estimate.shaves, mirrors);
        primitives_ = primitives_around(task, outline_.vertices);
    }

    Shaped run() {
        static constexpr std::array proposers{
            &Shaper::try_ramp,  &Shaper::try_trimmed_box, &Shaper::try_close_primitives, &Shaper::try_pinched_box,
            &Shaper::try_prism, &Shaper::try_hulls,       &Shaper::try_any_primitive};
        if (std::ranges::any_of(proposers, [&](const auto proposer) { return (this->*proposer)(); })) return *result_;
        return result_.value_or(Shaped{box_around(task_, outline_.vertices)});
    }

private:
    [[nodiscard]] Shaped judged(const Shape& part) const {
        Shaped shaped{symmetrised(part), true};
        for (std::size_t i = 0; i < images_.size() && shaped.is_valid; ++i) {
            const std::optional<Fault> fault = task_.fault_of(placed(shaped.part, images_[i]), outlines_[i]);
            shaped.is_valid = !fault;
            if (fault && fault->witness) shaped.witness = {images_[i].inverse()(fault->witness->point)};
        }
        return shaped;
    }

    bool take(const Shape& part) {
        result_ = judged(part);
        return result_->is_valid;
    }

    bool take_hull(std::span<const Vec3> corners) {
        const Result<Hull> hull = Hull::around(corners);
        return hull && std::ssize(hull->mesh().vertices) <= task_.options.hull_vertices && take(*hull);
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

    [[nodiscard]] bool may_be_a_hull() const { return task_.allows(ShapeType::hull) && !estimate_.is_primitive; }
    [[nodiscard]] const Box* box() const {
        return primitives_.empty() ? nullptr : std::get_if<Box>(primitives_.data());
    }
    [[nodiscard]] bool fills(const Shape& part, double share) const {
        return outline_.signed_volume() >= share * volume_of(part);
    }

    [[nodiscard]] bool is_as_round_as(const Cylinder& cylinder) const {
        constexpr int directions = 37;
        const Mat3 basis = basis_around(normalize(cylinder.b - cylinder.a));
        const bool is_a_floor =
            !task_.analysis.floors.all().empty() && distance(cylinder.a, cylinder.b) < cylinder.radius;
        for (int i = 0; i < directions; ++i) {
            const Vec3 outward = basis * Vec3(std::cos(2 * pi * i / directions), std::sin(2 * pi * i / directions), 0);
            const double radius = extent_along(outline_.vertices, outward).y - dot(cylinder.a, outward);
            if (radius < (1 - (is_a_floor ? max_floor_unevenness : max_unevenness)) * cylinder.radius) return false;
        }
        return true;
    }

    [[nodiscard]] double min_fill_of(const Shape& part) const {
        if (const auto* const cylinder = std::get_if<Cylinder>(&part))
            return is_as_round_as(*cylinder) ? cylinder_fill : 1;
        if (type_of(part) != ShapeType::box) return round_fill;
        if (piece_.cuts.empty()) return boxy_fill;
        const std::vector<Plane> planes = face_planes(outline_);
        double farthest = 0;
        for (const Vec3& corner : surface_mesh(part).vertices)
            farthest = std::max(farthest, height_above(planes, corner));
        // The corners of a thin plate would stick out of a round model as spikes.
        if (farthest > std::max(task_.tolerance.alike, min_component(bounds(part).size()))) return 1;
        return std::ranges::find_if(box_fills,
                                    [&](const auto& row) { return farthest < row.first * task_.tolerance.gap; })
            ->second;
    }

    bool try_ramp() {
        return may_be_a_hull() && task_.strategy.drops_detail &&
               std::ranges::any_of(ramps_over(task_, piece_, outline_),
                                   [&](const auto& corners) { return take_hull(corners); });
    }

    bool try_trimmed_box() {
        if (!box() || !task_.strategy.drops_detail) return false;
        const Box trimmed = without_knobs(task_, piece_, *box());
        const bool is_like = estimate_.is_primitive || (fills(*box(), square(boxy_fill)) && fills(trimmed, boxy_fill));
        return trimmed.half != box()->half && is_like && take(trimmed);
    }

    bool try_close_primitives() {
        return std::ranges::any_of(primitives_,
                                   [&](const Shape& part) { return fills(part, min_fill_of(part)) && take(part); });
    }

    /// The corners of a box may be too far from those of a rounded one.
    bool try_pinched_box() {
        if (!box() || !task_.strategy.drops_detail || !piece_.cuts.empty() || !fills(*box(), boxy_fill)) return false;
        return std::ranges::any_of(pinches, [&](double pinch) {
            const Vec3 half = box()->half - Vec3(1, 0, 1) * (pinch * task_.tolerance.gap);
            return min_component(half) > 0 && take(Box{box()->center, half, box()->axes});
        });
    }

    bool try_prism() {
        const Cylinder* const rim = task_.analysis.rolling.cylinder();
        return may_be_a_hull() && rim && !piece_.is_fragment && !task_.options.enclose &&
               std::ssize(outline_.vertices) > task_.options.hull_vertices &&
               take_hull(prism_for(*rim, task_.options.hull_vertices));
    }

    bool try_hulls() {
        if (!may_be_a_hull()) return false;
        const std::vector<Vec3>& exact = outline_.vertices;
        if (exact.size() <= plain_enough && take_hull(exact)) return true;
        const Vec3 half = box_around(task_, exact).half;
        const double width = 2 * (half.x + half.y + half.z - max_component(half) - min_component(half));
        // A small part among others need not be finer than the rest.
        const Vec2 limits = coarse_bounds * task_.tolerance.gap;
        const double coarsest = std::clamp(coarse_share * width, piece_.cuts.empty() ? 0 : limits.x, limits.y);
        for (const double share : refinements) {
            const double tolerance = share * coarsest;
            std::vector<Vec3> corners = lathe_hull(task_, outline_, tolerance);
            // A bevel's tolerance is measured across it, so its corners lie farther out.
            if (corners.empty())
                corners = bevelled_box(task_, outline_, piece_.cuts, mirrors_, tolerance / std::numbers::sqrt2);
            if (corners.size() >= exact.size()) break;
            if (take_hull(corners)) return true;
        }
        if (std::ssize(exact) <= task_.options.hull_vertices) return take_hull(exact);
        return take_hull(inscribed_hull(task_, outline_, mirrors_));
    }

    /// If none is valid either, a hull that was tried stays the closest part.
    bool try_any_primitive() {
        const bool stays_level = must_stay_level(task_, outline_.bounds());
        std::vector<Shape> parts = primitives_;
        std::ranges::stable_sort(parts, {}, [&](const Shape& part) {
            const bool is_round = type_of(part) == ShapeType::sphere || type_of(part) == ShapeType::capsule;
            return std::pair(stays_level && is_round, volume_of(part));
        });
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Shaped shaped = judged(parts[i]);
            if (shaped.is_valid || (i == 0 && !may_be_a_hull())) result_ = std::move(shaped);
            if (result_ && result_->is_valid) return true;
        }
        return false;
    }

    const Task& task_;
    const ModelPiece& piece_;
    const Estimate& estimate_;
    MirrorSet mirrors_;
    std::span<const Affine> images_;
    /// The piece's hull under each of the images, and its hull once it is shaved.
    std::vector<Outline> outlines_;
    Mesh outline_;
    std::vector<Shape> primitives_;
    std::optional<Shaped> result_;
};

}  // namespace

Outline outline_of(const Task& task, const ModelPiece& piece) {
    return Outline(hull_of(task, piece, 0, task.tolerance.flush));
}

Shaped shape_for(const Task& task, const ModelPiece& piece, const Estimate& estimate, MirrorSet mirrors,
                 std::span<const Affine> images) {
    assert(!piece.points.empty() && !images.empty());
    Shaped thick = Shaper(task, piece, estimate, mirrors, images, task.tolerance.thickness).run();
    // Under a house there may be no floor, so a slab's underside is near the model only if the ground hides it.
    const double hidden = square(search_share) * hiding_reach * task.analysis.size;
    const bool is_on_the_ground = extent_along(piece.points, upward).y < task.analysis.ground + task.tolerance.flush;
    if (thick.is_valid || !is_on_the_ground || hidden >= task.tolerance.thickness) return thick;
    return Shaper(task, piece, estimate, mirrors, images, hidden).run();
}

}  // namespace hitlab::contact
