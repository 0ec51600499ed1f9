#pragma once

#include <functional>

#include "core/mesh/adjacency.hpp"

// Splits a non-manifold mesh into manifold patches. No triangle may repeat a vertex.

namespace hitlab {

/// The sides that lie on one edge: one on a border, two inside a sheet, and more where sheets meet.
using EdgeSides = std::span<const std::uint32_t>;

void for_each_edge(const Mesh& mesh, const Adjacency& adjacency, const std::function<void(EdgeSides)>& visit);

/// Returns whether any edge has more than two triangles.
bool branches(const Mesh& mesh, const Adjacency& adjacency);

/// Returns a key that all sides on an edge share: its lower vertex, and then its higher one.
inline std::uint64_t edge_key(const Mesh& mesh, std::uint32_t side) {
    const std::uint32_t a = vertex_at(mesh, side);
    const std::uint32_t b = vertex_at(mesh, Adjacency::next(side));
    return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

/// Triangles that are connected across manifold edges.
struct Patch {
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> rim;  ///< The sides on its boundary.
};

/// Returns the patches in the order of their first triangles. A patch also ends at a fold: where the cosine of the
/// dihedral angle, which is 1 if two triangles lie on each other, is above `fold`.
std::vector<Patch> patches_of(const Mesh& mesh, const Adjacency& adjacency, double fold = infinity);

/// Returns for each triangle whether the surface is complete without it. That holds for a fin, which is attached along
/// one chain of edges to a sheet that continues beneath it, and for an inner wall, which has enclosed space on both
/// sides.
std::vector<bool> spare_triangles(const Mesh& mesh, const Adjacency& adjacency);

}  // namespace hitlab
