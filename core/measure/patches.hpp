#pragma once

#include <functional>

#include "core/mesh/adjacency.hpp"

// The sheets that a mesh falls into where it branches. No triangle may repeat a vertex.

namespace hitlab {

/// The sides that lie on one edge: one on a border, two inside a sheet, and more where sheets meet.
using EdgeSides = std::span<const std::uint32_t>;

void for_each_edge(const Mesh& mesh, const Adjacency& adjacency, const std::function<void(EdgeSides)>& visit);

/// Whether any edge has more than two triangles.
bool branches(const Mesh& mesh, const Adjacency& adjacency);

/// The same for every side on an edge: its lower vertex, and then its higher one.
inline std::uint64_t edge_key(const Mesh& mesh, std::uint32_t side) {
    const std::uint32_t a = vertex_at(mesh, side);
    const std::uint32_t b = vertex_at(mesh, Adjacency::next(side));
    return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

/// Triangles that hang together across edges with two sides.
struct Patch {
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> rim;  ///< The sides at which it ends.
};

/// In the order of their first triangles. A patch also ends at a fold: where the cosine of the angle between two
/// triangles, which is 1 if they lie on each other, is above `fold`.
std::vector<Patch> patches_of(const Mesh& mesh, const Adjacency& adjacency, double fold = infinity);

/// For each triangle, whether the surface is whole without it: that of a fin, which stands on one run of edges of a
/// sheet that goes on beneath it, or of an inner wall, which has an enclosed space on either side.
std::vector<bool> spare_triangles(const Mesh& mesh, const Adjacency& adjacency);

}  // namespace hitlab
