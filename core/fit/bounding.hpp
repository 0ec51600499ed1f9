#pragma once

#include <vector>

#include "core/collider/shape.hpp"

// One primitive that holds all of some points, of which there must be at least one.

namespace hitlab {

/// The smallest.
Sphere bounding_sphere(std::span<const Vec3> points);
/// Nearly the smallest. It stays axis-aligned unless turning it saves more than `min_saving` of its volume.
Box bounding_box(std::span<const Vec3> points, double min_saving = 0.03);
/// The smallest with the given axes.
Box bounding_box(std::span<const Vec3> points, const Mat3& axes);
/// Nearly the smallest.
Capsule bounding_capsule(std::span<const Vec3> points);
/// Nearly the smallest along a unit axis.
Capsule bounding_capsule(std::span<const Vec3> points, const Vec3& axis);

/// The axes, one of them `axis`, along which the box round some points is smallest.
Mat3 best_turn_about(std::span<const Vec3> points, const Vec3& axis);

/// The directions in which the points spread, the widest first.
Mat3 spread_axes(std::span<const Vec3> points);

/// `count` unit vectors, spread evenly.
std::vector<Vec3> even_directions(int count);

/// The points that lie farthest in each of `count` even directions; all of them if there are fewer than that.
std::vector<Vec3> extreme_points(std::span<const Vec3> points, int count);

inline double volume(const Capsule& capsule) {
    return pi * square(capsule.radius) * (distance(capsule.a, capsule.b) + capsule.radius * 4 / 3);
}

inline double volume(const Cylinder& cylinder) {
    return pi * square(cylinder.radius) * distance(cylinder.a, cylinder.b);
}

double volume_of(const Shape& solid);

}  // namespace hitlab
