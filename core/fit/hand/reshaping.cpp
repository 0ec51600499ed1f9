#include "core/fit/hand/reshaping.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/hand/handwork.hpp"

namespace hitlab {
namespace {

Result<Shape> wrapped_as(std::span<const Vec3> points, ShapeType type, int hull_vertices) {
    if (type == ShapeType::cylinder) return cylinder_for_region(points);
    HITLAB_TRY(kind, parse_collider_kind(shape_type_names[static_cast<std::size_t>(type)]));
    return part_for_region(points, kind, hull_vertices);
}

/// Returns the axis of a box across which it is nearest to square, or among equals, the longest.
int turning_axis(const Vec3& half) {
    Vec3 roundness(0);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [narrow, wide] = std::minmax(half[(axis + 1) % 3], half[(axis + 2) % 3]);
        roundness[axis] = (wide > 0 ? narrow / wide : 0) + (axis == 1 ? 0.01 : 0);
    }
    return largest_axis(roundness);
}

Result<Shape> half_below(const Shape& part, const Plane& plane) {
    const Mesh whole = surface_mesh(part, 16);
    Mesh half;
    for (std::size_t i = 0; i < whole.triangles.size(); ++i) {
        const auto first = static_cast<std::uint32_t>(half.vertices.size());
        clip_onto(half.vertices, whole.corners(i), plane);
        for (std::uint32_t k = first + 2; k < half.vertices.size(); ++k) half.triangles.push_back({first, k - 1, k});
    }
    if (!is_solid(part)) return MeshShape(welded(half));
    return Hull::around(half.vertices);
}

}  // namespace

Result<Shape> wrapped(std::span<const Vec3> points, const ShapeChoice& choice) {
    assert(!choice.types.empty());
    if (choice.types.size() == 1) return wrapped_as(points, choice.types[0], choice.hull_vertices);
    // A primitive may be this much larger than the hull, as a cylinder round an octagonal post is.
    constexpr double max_air = 1.15;
    HITLAB_TRY(hull, Hull::around(points));
    std::optional<Shape> best;
    double smallest = infinity;
    for (const ShapeType type : choice.types) {
        const Result<Shape> part = wrapped_as(hull.mesh().vertices, type, choice.hull_vertices);
        // A later type has to save a little, so that a flat piece becomes a box.
        const double volume = (type == ShapeType::hull ? max_air * volume_of(hull)
                               : part                  ? volume_of(*part)
                                                       : infinity) +
                              (best ? 1e-6 * std::pow(bounds(hull).diagonal(), 3) : 0);
        if (part && volume < smallest) std::tie(best, smallest) = std::pair(*part, volume);
    }
    if (!best) return fail("no part of these types goes round it");
    return *best;
}

Result<Shape> tightened(const Shape& part, const WorkSurface& model, int hull_vertices) {
    if (!is_solid(part)) return fail("a mesh cannot be tightened");
    const std::vector<Vec3> points = model.solid_within(part);
    if (points.size() < 3) return fail("none of the model is in this {}", type_name(part));
    if (const Box* box = std::get_if<Box>(&part)) return bounding_box(points, box->axes);
    HITLAB_TRY(tight, wrapped_as(points, type_of(part), hull_vertices));
    return volume_of(tight) <= volume_of(part) ? tight : part;
}

Box box_through(const WorkSurface& model, const Vec3& corner, const Vec3& opposite, int axis) {
    const Aabb all = model.surface()->bounds();
    Aabb box{min(corner, opposite), max(corner, opposite)};
    const auto span = [&](const Aabb& along) {
        box.min[axis] = along.min[axis];
        box.max[axis] = along.max[axis];
        return Box{box.center(), box.size() / 2.0};
    };
    const Box prism = span(all.inflated(0.01 * all.diagonal()));
    const std::vector<Vec3> within = model.solid_within(prism);
    return within.empty() ? prism : span(Aabb::of(within));
}

Result<Shape> retyped(const Shape& part, ShapeType type, const WorkSurface* model, int hull_vertices) {
    assert(type != ShapeType::mesh);
    if (type == type_of(part)) return part;
    const bool is_faceted = type_of(part) == ShapeType::hull || type_of(part) == ShapeType::mesh;
    if (type == ShapeType::hull) {
        const std::vector<Vec3> within = model && is_solid(part) ? model->solid_within(part) : std::vector<Vec3>();
        const Result<Shape> hull = wrapped_as(within, type, hull_vertices);
        return hull ? hull : wrapped_as(surface_mesh(part, 16).vertices, type, hull_vertices);
    }
    const Box box = is_faceted ? bounding_box(surface_mesh(part).vertices) : placement_of(part);
    if (type == ShapeType::box) return box;
    if (type == ShapeType::sphere) return Sphere{box.center, max_component(box.half)};
    const int axis = type == ShapeType::capsule ? largest_axis(box.half * Vec3(1, 1.01, 1)) : turning_axis(box.half);
    const double radius = std::max(box.half[(axis + 1) % 3], box.half[(axis + 2) % 3]);
    const Vec3 arm = box.axes[axis] * std::max(box.half[axis] - (type == ShapeType::capsule ? radius : 0), 0.0);
    if (type == ShapeType::capsule) return Capsule{box.center - arm, box.center + arm, radius};
    return Hull::of({box.center - arm, box.center + arm, radius});
}

Result<std::array<Shape, 2>> split_part(const Shape& part, const Plane& plane) {
    const double below = -plane.height(support(part, -plane.normal)), above = plane.height(support(part, plane.normal));
    if (std::min(below, above) <= 1e-6 * (below + above)) return fail("the cut misses the {}", type_name(part));

    const Box placement = placement_of(part);
    const Vec3 local = plane.normal * placement.axes;
    const int axis = largest_axis(absolute(local));
    const ShapeType type = type_of(part);
    const bool is_rod = type == ShapeType::capsule || type == ShapeType::cylinder;
    if (std::abs(local[axis]) > 1 - 1e-9 && (type == ShapeType::box || (is_rod && axis == 1))) {
        // Two capsules share the centre of a cap, so that no waist is left between them.
        const double overlap = type == ShapeType::capsule ? placement.half.x : 0;
        const double side = std::copysign(1.0, local[axis]);
        return std::array{with_face_moved(part, placement, {axis, side}, std::min(overlap - above, 0.0), false),
                          with_face_moved(part, placement, {axis, -side}, std::min(overlap - below, 0.0), false)};
    }
    HITLAB_TRY(lower, half_below(part, plane));
    HITLAB_TRY(upper, half_below(part, plane.flipped()));
    return std::array{lower, upper};
}

}  // namespace hitlab
