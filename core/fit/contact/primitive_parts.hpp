#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// A piece whose hull fills this much of its box counts as a box. A cylinder fills 0.79, and an eight-sided prism 0.83.
inline constexpr double boxy_fill = 0.85;

/// Returns a bounding box along the model's dominant axes, unless rotating saves much. It is never crooked.
Box box_around(const Task& task, std::span<const Vec3> points);

/// Returns one tight bounding primitive for each shape that the task allows, other than hulls.
std::vector<Shape> primitives_around(const Task& task, std::span<const Vec3> points);

/// Returns how deep a point is inside a box, sphere, capsule or cylinder. It is negative outside.
double depth_in(const Shape& primitive, const Vec3& point);

}  // namespace hitlab::contact
