#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// A mesh of at most `max_triangles` that resembles `mesh` and uses a subset of its vertices.
Mesh simplified(const Mesh& mesh, std::size_t max_triangles);

}  // namespace hitlab
