#pragma once

#include "core/robot/link_rules.hpp"

// Single convex parts that contain all of what they stand for.

namespace hitlab {

/// Returns a hull with at most `max_vertices` around the points, which must not be empty. Each of its faces clears them
/// by `padding`, and large flat faces of theirs are among them.
Shape enclosing_hull(std::span<const Vec3> points, int max_vertices, double padding = 0);

/// Returns the part of that style that encloses the points best. With `normals`, it is a hull where that is any
/// closer, which first gets faces that look along those.
Shape enclosing_part(std::span<const Vec3> points, const PartStyle& style, std::span<const Vec3> normals = {});

/// Returns a solid that reaches farther by `padding` on every side.
Shape padded_part(const Shape& solid, double padding);

/// Returns the cylinder of a link that is a wheel or a roller, or the sphere of one that is or ends in a ball. It has
/// no padding. Something else of the link, such as an axle or a shin, may stick out of it.
std::optional<Shape> round_part_of(const Robot& robot, int index, std::span<const Vec3> points, const PartStyle& style);

}  // namespace hitlab
