#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Decimates a mesh to at most `max_triangles`. The result uses a subset of its vertices.
Mesh simplified(const Mesh& mesh, std::size_t max_triangles);

}  // namespace hitlab
