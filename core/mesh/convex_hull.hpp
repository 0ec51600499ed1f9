#pragma once

#include <optional>

#include "core/base/result.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Returns the convex hull of `points` as a closed mesh that has only its corners as vertices. Coplanar points give a
/// two-sided polygon. Fails if the points span no plane.
Result<Mesh> convex_hull(std::span<const Vec3> points);

/// Returns whether a mesh is closed and fills its convex hull to within 1%.
bool is_convex(const Mesh& mesh);

/// Appends the triangles of one face of a hull, whose corners run counter-clockwise.
void append_hull_face(std::span<const std::uint32_t> ring, std::vector<Triangle>& triangles);

/// Merges the coplanar triangles of a closed convex mesh, and drops the vertices within `tolerance` of a face or an
/// edge. Returns the new triangles, or nothing if rounding leaves a face that is not a simple polygon.
std::optional<std::vector<Triangle>> merge_coplanar_faces(const Mesh& hull, double tolerance);

}  // namespace hitlab
