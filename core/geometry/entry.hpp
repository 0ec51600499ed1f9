#pragma once

#include <optional>

#include "core/geometry/primitives.hpp"

// These tests find where a sphere that moves along an infinite line first touches a solid; radius 0 is a ray. The
// direction has unit length. `distance` is negative for a contact behind `origin`, and `normal` runs from the contact
// to the sphere's centre.
//
// Each test works from the line's closest approach to the shape, not from the textbook quadratic, so a distant origin
// loses no precision (Haines et al., "Precision Improvements for Ray/Sphere Intersection", Ray Tracing Gems, 2019).

namespace hitlab {

inline std::optional<Touch> entry(const Sphere& sphere, const Vec3& origin, const Vec3& direction, double radius) {
    const double reach = sphere.radius + radius;
    const Vec3 offset = origin - sphere.center;
    const double approach = -dot(offset, direction);
    const Vec3 nearest = offset + direction * approach;
    const double depth_squared = square(reach) - length_squared(nearest);
    if (!(depth_squared > 0)) return std::nullopt;
    const double depth = std::sqrt(depth_squared);
    return Touch{approach - depth, (nearest - direction * depth) * (1 / reach)};
}

inline std::optional<Touch> entry(const Capsule& capsule, const Vec3& origin, const Vec3& direction, double radius) {
    const double reach = capsule.radius + radius;
    const double approach = dot(capsule.a - origin, direction);
    const Vec3 start = capsule.a - origin - direction * approach;  // Perpendicular to the line.
    const Vec3 axis = capsule.b - capsule.a;
    const double axis_along = dot(axis, direction);
    const Vec3 axis_across = axis - direction * axis_along;
    const double across_squared = length_squared(axis_across);

    // A capsule is a row of spheres. The entry distance is convex along the row, so the sphere that is hit is the first
    // of the infinite row, clamped to the ends.
    double fraction = axis_along < 0 ? 1 : 0;
    if (across_squared > 1e-24 * square(axis_along)) {
        const double room = square(reach) * across_squared - length_squared(cross(start, axis_across));
        if (!(room > 0)) return std::nullopt;
        const double lean = axis_along * std::sqrt(room / (across_squared + square(axis_along)));
        fraction = std::clamp(-(dot(start, axis_across) + lean) / across_squared, 0.0, 1.0);
        if (fraction > 0 && fraction < 1) {
            const double depth = std::sqrt(room / (across_squared + square(axis_along)));
            const Vec3 away = -(start + axis_across * fraction) - direction * depth;
            return Touch{approach + axis_along * fraction - depth, away * (1 / reach)};
        }
    }
    return entry(Sphere{fraction > 0 ? capsule.b : capsule.a, capsule.radius}, origin, direction, radius);
}

/// The slab test. `slack` widens the box by the rounding error, so that a ray at an edge or along a face hits.
inline std::optional<Touch> ray_entry(const Box& box, const Vec3& origin, const Vec3& direction, double slack) {
    const Vec3 start = (origin - box.center) * box.axes;
    const Vec3 heading = direction * box.axes;
    const Vec3 sign(std::copysign(1.0, heading.x), std::copysign(1.0, heading.y), std::copysign(1.0, heading.z));
    const Vec3 rate = 1.0 / (absolute(heading) + 1e-100);
    const Vec3 ahead = -start * sign;
    const Vec3 enter = (ahead - box.half - slack) * rate;
    if (max_component(enter) > min_component((ahead + box.half + slack) * rate)) return std::nullopt;
    const int axis = largest_axis(enter);
    return Touch{component((ahead - box.half) * rate, axis), box.axes[axis] * -component(sign, axis)};
}

/// Sweeps a sphere with a radius above 0. The squared distance to a box is convex and piecewise quadratic along a line,
/// with a new piece wherever the line crosses the plane of a face. This visits the pieces in order.
inline std::optional<Touch> sweep_entry(const Box& box, const Vec3& origin, const Vec3& direction, double radius) {
    const Vec3 heading = direction * box.axes;
    // Mirror the space so that the line runs toward +x, +y and +z.
    const Vec3 mirror(std::copysign(1.0, heading.x), std::copysign(1.0, heading.y), std::copysign(1.0, heading.z));
    const Vec3 start = ((origin - box.center) * box.axes) * mirror;
    const Vec3 speed = absolute(heading);
    const Vec3 rate = 1.0 / max(speed, Vec3(1e-100));
    const Vec3 enter = (-box.half - start) * rate;
    const Vec3 leave = (box.half - start) * rate;
    double t = max_component(enter - rate * radius);
    if (t > min_component(leave + rate * radius)) return std::nullopt;

    for (int piece = 0; piece < 7; ++piece) {
        Vec3 gap(0);
        Vec3 closing(0);
        double piece_end = infinity;
        for (int i = 0; i < 3; ++i) {
            const bool before = t < enter[i];
            const bool after = t >= leave[i];
            if (!after) piece_end = std::min(piece_end, before ? enter[i] : leave[i]);
            if (!before && !after) continue;
            gap[i] = start[i] + speed[i] * t + (before ? box.half[i] : -box.half[i]);
            closing[i] = speed[i];
        }
        const double approach = -dot(gap, closing);
        if (!(approach > 0)) return std::nullopt;
        const double closing_squared = length_squared(closing);
        const double room = square(radius) * closing_squared - length_squared(cross(gap, closing));
        if (room > 0) {
            const double step = (approach - std::sqrt(room)) / closing_squared;
            if (t + step <= piece_end) return Touch{t + step, box.axes * (normalize(gap + closing * step) * mirror)};
        }
        if (piece_end == infinity) break;
        t = piece_end;
    }
    return std::nullopt;
}

}  // namespace hitlab
