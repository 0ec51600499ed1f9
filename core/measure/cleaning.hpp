#pragma once

#include <functional>

#include "core/bvh/bvh.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Returns the length below which a distance is rounding error, in a mesh with these bounds.
inline double rounding_noise(const Aabb& bounds) {
    return 1e-12 * bounds.diagonal() + 4e-15 * max_magnitude(bounds.center());
}

/// Welds vertices within `weld`, removes duplicate faces however they are wound or triangulated, and splits edges at
/// T-junctions. The result may have no triangles.
Mesh cleaned(const Mesh& mesh, double weld);

// Splits a non-manifold mesh into manifold patches. No triangle may repeat a vertex.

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

/// A BVH that finds the points on a segment. Each point has its own tolerance, which is called its reach.
class PointTree {
public:
    /// A point whose reach is negative is left out. The lists must outlive the tree.
    PointTree(std::span<const Vec3> points, std::span<const double> reaches);

    /// Replaces `found` with the points on the segment, its ends included, in order from `a` to `b`.
    void find_on(const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;
    /// Returns for each point the first unmerged point that is within the reach of both.
    [[nodiscard]] std::vector<std::uint32_t> merged() const;

private:
    void find_below(const BvhNode& node, const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;

    std::span<const Vec3> points_;
    std::span<const double> reaches_;
    Bvh bvh_;
};

}  // namespace hitlab
