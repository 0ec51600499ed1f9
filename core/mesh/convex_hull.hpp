#pragma once

#include "core/base/result.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Returns the convex hull of `points` as a closed mesh that has only its corners as vertices. Coplanar points give a
/// two-sided polygon. Fails if the points span no plane.
Result<Mesh> convex_hull(std::span<const Vec3> points);

/// Returns whether a mesh is closed and fills its convex hull to within 1%.
bool is_convex(const Mesh& mesh);

}  // namespace hitlab
