#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Appends the triangles of one face of a hull, whose corners run counter-clockwise.
void append_hull_face(std::span<const std::uint32_t> ring, std::vector<Triangle>& triangles);

/// Merges the coplanar triangles of a closed convex mesh, and drops the vertices within `tolerance` of a face or an
/// edge. Returns the new triangles, or nothing if rounding leaves a face that is not a simple polygon.
std::optional<std::vector<Triangle>> merge_coplanar_faces(const Mesh& hull, double tolerance);

}  // namespace hitlab
