#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Up to this many corners, a polygon is cut into fans, as other programs do. A larger fan would be all slivers, whose
/// boxes overlap so that no tree can tell them apart.
inline constexpr std::size_t largest_fan = 64;

/// Appends the triangles of a convex ring, by cutting off every second corner, lap after lap.
void cut_in_laps(std::vector<std::uint32_t> ring, std::vector<Triangle>& triangles);

/// Appends n - 2 triangles for a counter-clockwise outline of n corners, in about n log n steps.
void clip_ears(std::vector<Vec2> outline, std::vector<Triangle>& triangles);

}  // namespace hitlab
