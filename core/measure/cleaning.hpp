#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Lengths below this, in a mesh with these bounds, are rounding error.
inline double rounding_noise(const Aabb& bounds) {
    return 1e-12 * bounds.diagonal() + 4e-15 * max_magnitude(bounds.center());
}

/// The same surface, once over and without cracks: welded within `weld`, with each face once, however its copies are
/// wound or cut into triangles, and with a vertex in each edge on which one lies. It may have no triangle left.
Mesh cleaned(const Mesh& mesh, double weld);

}  // namespace hitlab
