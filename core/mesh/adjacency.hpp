#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// The connectivity of a welded mesh, manifold or not. Triangles that repeat a vertex have no neighbours.
///
/// Corner 3 * t + i is vertex i of triangle t. It also names the side that runs from that vertex to the next.
class Adjacency {
public:
    explicit Adjacency(const Mesh& mesh);

    static std::uint32_t next(std::uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
    static std::uint32_t previous(std::uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

    [[nodiscard]] std::span<const std::uint32_t> corners_at(std::uint32_t vertex) const {
        return std::span(corners_).subspan(first_corner_[vertex], first_corner_[vertex + 1] - first_corner_[vertex]);
    }
    /// Returns the next side in the ring of all on the same edge, in either direction, or `side` on a border.
    [[nodiscard]] std::uint32_t across(std::uint32_t side) const { return across_[side]; }

private:
    std::vector<std::uint32_t> first_corner_, corners_, across_;
};

inline std::uint32_t vertex_at(const Mesh& mesh, std::uint32_t corner) {
    return mesh.triangles[corner / 3][corner % 3];
}

/// Returns each vertex's connected component, counted from 0. Triangles that share a vertex are connected.
std::vector<std::uint32_t> label_pieces(const Mesh& mesh);

/// Returns the connected components as meshes. Every vertex must be in use.
std::vector<Mesh> pieces_of(const Mesh& mesh);

struct MeshReport {
    std::size_t vertices = 0;  ///< Distinct positions that triangles use.
    std::size_t triangles = 0;
    std::size_t pieces = 0;
    std::size_t open_edges = 0;
    std::size_t non_manifold_edges = 0;  ///< Edges with more than two triangles.
    double area = 0;
    std::optional<double> volume;  ///< Set only if the mesh is closed.
    Aabb bounds;
};

/// Vertices at the same position count as one, so UV seams do not make a mesh open.
MeshReport inspect(const Mesh& mesh);

}  // namespace hitlab
