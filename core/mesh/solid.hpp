#pragma once

#include "core/geometry/plane.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {

/// The mesh, welded, with every triangle facing out of the solid that it encloses: stray triangles and whole bodies
/// that are inside out are turned over, and cavities stay cavities. Nothing if it is open or has only one side.
std::optional<Mesh> closed_outward(const Mesh& mesh);
/// The same, for one that is welded already.
std::optional<Mesh> closed_outward(Mesh welded_mesh, const Adjacency& adjacency);

/// Returns one plane for each face of a convex mesh.
std::vector<Plane> face_planes(const Mesh& convex);

}  // namespace hitlab
