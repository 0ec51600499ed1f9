#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Appends n - 2 triangles that cover a polygon of n corners and wind as it does. Their indices count the polygon's
/// corners. It may be concave or slightly bent, and may reach a hole along a doubled edge.
void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles);

}  // namespace hitlab
