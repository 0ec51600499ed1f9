#pragma once

#include "core/base/result.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// The convex hull of `points` as a closed mesh, whose vertices are the corners among them. Points in a plane give a
/// polygon with two sides. Points that span no plane give an error.
Result<Mesh> convex_hull(std::span<const Vec3> points);

/// Whether a mesh is closed, and fills its convex hull to within 1%.
bool is_convex(const Mesh& mesh);

}  // namespace hitlab
