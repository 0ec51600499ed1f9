#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Decimates a mesh to at most `max_triangles`. The result uses a subset of its vertices.
Mesh simplified(const Mesh& mesh, std::size_t max_triangles);

/// Decimates a mesh as far as it stays within about `error` of the original. Its open borders stay as they are.
Mesh simplified_within(const Mesh& mesh, double error);

}  // namespace hitlab
