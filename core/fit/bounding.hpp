#pragma once

#include <vector>

#include "core/collider/shape.hpp"
#include "core/fit/kind.hpp"

// Bounding volumes of a set of points, which must not be empty.

namespace hitlab {

/// Returns the minimum bounding sphere.
Sphere bounding_sphere(std::span<const Vec3> points);
/// Returns a near-minimal oriented box. It stays axis-aligned unless rotating saves over `min_saving` of its volume.
Box bounding_box(std::span<const Vec3> points, double min_saving = 0.03);
/// Returns the smallest box with the given axes.
Box bounding_box(std::span<const Vec3> points, const Mat3& axes);
/// Returns a near-minimal bounding capsule.
Capsule bounding_capsule(std::span<const Vec3> points);
/// Returns a near-minimal bounding capsule along a unit axis.
Capsule bounding_capsule(std::span<const Vec3> points, const Vec3& axis);
/// Returns the smallest bounding cylinder along a unit axis. It may have no length.
Cylinder bounding_cylinder(std::span<const Vec3> points, const Vec3& axis);

/// Returns the axes of the smallest bounding box that has `axis` as one of them.
Mat3 best_turn_about(std::span<const Vec3> points, const Vec3& axis);

/// Returns the principal axes of the points (PCA), the widest first.
Mat3 spread_axes(std::span<const Vec3> points);

/// Returns `count` evenly spread unit vectors (a Fibonacci sphere).
std::vector<Vec3> even_directions(int count);

/// Returns the support points in `count` even directions, or all points if there are no more than that.
std::vector<Vec3> extreme_points(std::span<const Vec3> points, int count);

inline double volume(const Capsule& capsule) {
    return pi * square(capsule.radius) * (distance(capsule.a, capsule.b) + capsule.radius * 4 / 3);
}

inline double cylinder_volume(const Cylinder& cylinder) {
    return pi * square(cylinder.radius) * distance(cylinder.a, cylinder.b);
}

double volume_of(const Shape& solid);

/// Returns one tight sphere, capsule, box or convex hull around the points.
Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind);

/// Returns a flat box along a triangle's longest side, which is tight around a sliver too.
Box box_around_triangle(const Corners& t);

}  // namespace hitlab
