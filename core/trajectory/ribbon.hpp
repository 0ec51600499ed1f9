#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

struct RibbonOptions {
    double width = 0.12;
    Vec3 up{0, 1, 0};
    /// If given, the ribbon faces this point instead of `up`.
    std::optional<Vec3> eye;
};

/// A strip along a path. Point i has vertices 2i and 2i + 1, and each segment two triangles.
struct Ribbon {
    Mesh mesh;
    /// u is 0 on one edge and 1 on the other; v runs from 0 to 1 by length.
    std::vector<Vec2> uvs;
    double length = 0;
};

/// Builds a ribbon that has its full width at every point and never twists, also where the path is vertical or doubles
/// back. It starts out facing up, or the eye. Fewer than two points give an empty ribbon.
Ribbon make_ribbon(std::span<const Vec3> points, const RibbonOptions& options);

}  // namespace hitlab
