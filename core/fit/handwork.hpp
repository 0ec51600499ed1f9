#pragma once

#include "core/collider/shape.hpp"
#include "core/fit/kind.hpp"

// What a user does to the parts of a collider by hand.

namespace hitlab {

/// Where a part's handles go: its centre and its own axes, with a capsule's along Z.
Box frame_of(const Shape& part);

/// Scales a part along the axes of frame_of(), about its centre. A sphere takes the factor that is furthest from 1,
/// and a capsule's radius that of X and Y, so that any one handle can also shrink them.
Shape resized(const Shape& part, const Vec3& factors);

/// One hull round the parts, of at most `most_vertices`.
Result<Shape> merged_into_hull(std::span<const Shape> parts, int most_vertices);
Shape merged_into_mesh(std::span<const Shape> parts);

/// One sphere, capsule, box or hull round some points of a model.
Result<Shape> part_for_region(std::span<const Vec3> points, ColliderKind kind, int most_vertices);

/// The points of a surface that are within any of the balls, spread evenly.
std::vector<Vec3> surface_within(const Mesh& mesh, std::span<const Sphere> balls);

}  // namespace hitlab
