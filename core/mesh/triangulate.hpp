#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Appends n - 2 triangles that cover a polygon of n corners, with its winding. Their indices refer to `polygon`. It
/// may be concave or slightly non-planar, and may be bridged to a hole by a doubled edge.
void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles);

/// A polygon of up to this many corners is triangulated as a fan, as other programs do. A larger fan would be all
/// slivers, whose boxes overlap so much that no BVH can separate them.
inline constexpr std::size_t max_fan_corners = 64;

/// Appends the triangles of a convex polygon, by repeatedly cutting off every second corner.
void triangulate_convex(std::vector<std::uint32_t> ring, std::vector<Triangle>& triangles);

/// Appends n - 2 triangles for a counter-clockwise outline of n corners, in about n log n steps.
void clip_ears(std::vector<Vec2> outline, std::vector<Triangle>& triangles);

}  // namespace hitlab
