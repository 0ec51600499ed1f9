#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab::contact {
namespace {

/// A rotated box must have less than this share of the volume to be preferred.
constexpr double rotation_saving = 0.85;
/// The same for a round part along another axis.
constexpr double axis_saving = 0.97;

}  // namespace

bool must_stay_level(const Task& task, const Aabb& piece) {
    const Analysis& analysis = task.analysis;
    const auto is_topped_by = [&](double level) {
        return std::abs(piece.max.y - level) < top_tolerance * analysis.size;
    };
    return analysis.stance.is_foot(piece.min.y) || is_topped_by(analysis.top.level().value_or(infinity)) ||
           std::ranges::any_of(analysis.floors.all(), is_topped_by, &Floor::level);
}

Box box_around(const Task& task, std::span<const Vec3> points) {
    assert(!points.empty());
    const auto size_of = [&](const Box& box) {
        const Vec3 half = box.half + task.tolerance.flush;
        return half.x * half.y * half.z;
    };
    Box best = bounding_box(points, task.frame);
    const Mat3 spread = spread_axes(points);
    std::vector<Vec3> axes{task.frame[1], task.frame[0], task.frame[2], spread[0], spread[2]};
    if (must_stay_level(task, Aabb::of(points))) axes = {upward};
    for (const Vec3& axis : axes) {
        const Box turned = bounding_box(points, nearest_upright(best_turn_about(points, axis)));
        if (size_of(turned) < rotation_saving * size_of(best) && !is_crooked(turned.axes)) best = turned;
    }
    return is_crooked(best.axes) ? bounding_box(points, Mat3(1)) : best;
}

std::vector<Shape> primitives_around(const Task& task, std::span<const Vec3> points) {
    const Box box = box_around(task, points);
    const std::array axes{box.axes[1], box.axes[0], box.axes[2], spread_axes(points)[0]};
    std::vector<Shape> parts;
    if (task.allows(ShapeType::box)) parts.emplace_back(box);
    // A round model rolls on the middle of its facets, and not on their corners.
    const Cylinder* const rim = task.options.enclose ? nullptr : task.analysis.rolling.cylinder();
    const auto rolling = [&](auto part) {
        if (rim && std::abs(part.radius - rim->radius) < task.tolerance.snug) part.radius = rim->radius;
        return part;
    };
    if (task.allows(ShapeType::sphere)) parts.emplace_back(rolling(bounding_sphere(points)));
    if (task.allows(ShapeType::cylinder)) {
        Cylinder best = bounding_cylinder(points, rim ? normalize(rim->b - rim->a) : axes[0]);
        for (const Vec3& axis : std::span(axes).subspan(rim ? 0 : 1)) {
            const Cylinder next = bounding_cylinder(points, axis);
            if (cylinder_volume(next) < axis_saving * cylinder_volume(best)) best = next;
        }
        if (const Result<Shape> cylinder = Hull::of(rolling(best))) parts.emplace_back(*cylinder);
    }
    if (task.allows(ShapeType::capsule)) {
        Capsule best = bounding_capsule(points, axes[0]);
        for (const Vec3& axis : std::span(axes).subspan(1)) {
            const Capsule next = bounding_capsule(points, axis);
            if (volume(next) < axis_saving * volume(best)) best = next;
        }
        parts.emplace_back(rolling(best));
    }
    return parts;
}

double depth_in(const Shape& primitive, const Vec3& point) {
    const auto in_cylinder = [&](const Cylinder& cylinder) {
        const Vec3 axis = normalize(cylinder.b - cylinder.a);
        return std::min({dot(point - cylinder.a, axis), dot(cylinder.b - point, axis),
                         cylinder.radius - length(cross(point - cylinder.a, axis))});
    };
    return match(
        primitive, in_cylinder, [&](const Primitive auto& shape) { return -nearest_surface(shape, point).distance; },
        [](const Faceted auto&) { return -infinity; });
}

}  // namespace hitlab::contact
