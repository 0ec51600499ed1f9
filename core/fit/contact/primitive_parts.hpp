#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// A piece whose hull fills this much of its box is a box. A cylinder fills 0.79, and an eight-sided prism 0.83.
inline constexpr double boxy_fill = 0.85;

/// Along the model's own axes, unless a turn saves much. It is never crooked.
Box box_round(const Task& task, std::span<const Vec3> points);

/// One tight part round some points for each shape that the task allows, other than hulls.
std::vector<Shape> primitives_round(const Task& task, std::span<const Vec3> points);

/// How far a point is inside a box, sphere, capsule or cylinder; negative outside.
double depth_in(const Shape& primitive, const Vec3& point);

}  // namespace hitlab::contact
