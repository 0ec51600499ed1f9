#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Returns the length below which a distance is rounding error, in a mesh with these bounds.
inline double rounding_noise(const Aabb& bounds) {
    return 1e-12 * bounds.diagonal() + 4e-15 * max_magnitude(bounds.center());
}

/// Welds vertices within `weld`, removes duplicate faces however they are wound or triangulated, and splits edges at
/// T-junctions. The result may have no triangles.
Mesh cleaned(const Mesh& mesh, double weld);

}  // namespace hitlab
