#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab::contact {
namespace {

/// A rotated box must have less than this share of the volume to be preferred.
constexpr double rotation_saving = 0.85;

Cylinder cylinder_around(std::span<const Vec3> points, const Vec3& axis) {
    std::vector<Vec3> flat;
    for (const Vec3& point : points) flat.push_back(point - axis * dot(point - points[0], axis));
    const Sphere disc = bounding_sphere(flat);
    const Vec2 ends = extent_along(points, axis) - dot(disc.center, axis);
    return {disc.center + axis * ends.x, disc.center + axis * ends.y, disc.radius};
}

}  // namespace

Box box_around(const Task& task, std::span<const Vec3> points) {
    assert(!points.empty());
    const auto size_of = [&](const Box& box) {
        const Vec3 half = box.half + task.flush;
        return half.x * half.y * half.z;
    };
    Box best = bounding_box(points, task.frame);
    const Mat3 spread = spread_axes(points);
    std::vector<Vec3> axes{task.frame[1], task.frame[0], task.frame[2], spread[0], spread[2]};
    // A foot and a top have to stay level.
    const ContactChecker::Analysis& analysis = task.analysis;
    const Vec2 levels = extent_along(points, upward);
    const bool is_foot = analysis.base.stands && levels.x < analysis.bounds.min.y + floor_tolerance * analysis.size;
    const bool is_top = analysis.top.applies() && levels.y > analysis.bounds.max.y - 2 * top_tolerance * analysis.size;
    if (is_foot || is_top) axes = {upward};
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
    if (task.allows(ShapeType::sphere)) parts.emplace_back(bounding_sphere(points));
    if (task.allows(ShapeType::cylinder)) {
        Cylinder best = cylinder_around(points, axes[0]);
        for (const Vec3& axis : std::span(axes).subspan(1)) {
            const Cylinder next = cylinder_around(points, axis);
            if (cylinder_volume(next) < 0.97 * cylinder_volume(best)) best = next;
        }
        if (const Result<Shape> cylinder = Hull::of(best)) parts.emplace_back(*cylinder);
    }
    if (task.allows(ShapeType::capsule)) {
        Capsule best = bounding_capsule(points, axes[0]);
        for (const Vec3& axis : std::span(axes).subspan(1)) {
            const Capsule next = bounding_capsule(points, axis);
            if (volume(next) < 0.97 * volume(best)) best = next;
        }
        parts.emplace_back(best);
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
