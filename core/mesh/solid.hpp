#pragma once

#include "core/geometry/plane.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {

/// Returns the welded mesh with every triangle facing out of the solid that it encloses. Stray triangles and inside-out
/// bodies are flipped, and cavities stay cavities. Returns nothing if the mesh is open or non-orientable.
std::optional<Mesh> closed_outward(const Mesh& mesh);
/// This overload takes a mesh that is welded already.
std::optional<Mesh> closed_outward(Mesh welded_mesh, const Adjacency& adjacency);

/// Returns one plane for each face of a convex mesh.
std::vector<Plane> face_planes(const Mesh& convex);

}  // namespace hitlab
