#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Appends n - 2 triangles that cover a polygon of n corners, with its winding. Their indices refer to `polygon`. It
/// may be concave or slightly non-planar, and may be bridged to a hole by a doubled edge.
void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles);

}  // namespace hitlab
