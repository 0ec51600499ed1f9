#pragma once

#include "core/collider/collider.hpp"
#include "core/fit/kind.hpp"

// What a user does to the parts of a collider by hand.

namespace hitlab {

/// None if there is no collider.
std::vector<Part> named_parts(const ColliderPtr& collider);
/// Null if there are no parts.
ColliderPtr collider_of(std::span<const Part> parts);

/// Where a part's handles go: its centre and its own axes, with a capsule's or a cylinder's along Z.
Box frame_of(const Shape& part);

/// Scales a part along the axes of frame_of(), about its centre. A sphere takes the factor that is furthest from 1,
/// and a capsule's or a cylinder's radius that of X and Y, so that any one handle can also shrink them.
Shape resized(const Shape& part, const Vec3& factors);

/// A part's position, size and rotation as an engine's inspector has them: the box round it in its own axes, with a
/// capsule's or a cylinder's along Y. What a shape does not know of its axes, as a hull knows nothing, comes from
/// `last_axes`, so that a rotation reads back as it was typed.
Box placement_of(const Shape& part, const Mat3& last_axes = Mat3(1));
/// The part moved, stretched and turned from `from`, which is its placement, to `to`. Round parts stay round, and
/// follow the size that changed most. Fails for a size that the shape cannot have.
Result<Shape> with_placement(const Shape& part, const Box& from, const Box& to);

/// Turned about its centre, by as little as lines it up with the model's axes. For a hull or a mesh, that is what
/// makes the most of its area face along them.
Shape straightened(const Shape& part);

/// The mirror image in the plane across `axis` through `point`. "Left" and "right" in its name change places.
Part mirror_image(const Part& part, int axis, const Vec3& point);

/// One hull round the parts, of at most `max_vertices`.
Result<Shape> merged_into_hull(std::span<const Shape> parts, int max_vertices);
Shape merged_into_mesh(std::span<const Shape> parts);

/// One sphere, capsule, box or hull round some points of a model.
Result<Shape> part_for_region(std::span<const Vec3> points, ColliderKind kind, int max_vertices);
/// The least of the cylinders round them that lie along one of the model's axes or of the points' own.
Result<Shape> cylinder_for_region(std::span<const Vec3> points);

/// The points of a surface that are within any of the balls, spread evenly.
std::vector<Vec3> surface_within(const Mesh& mesh, std::span<const Sphere> balls);

}  // namespace hitlab
