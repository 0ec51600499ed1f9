#include "core/mesh/adjacency.hpp"

#include <numeric>
#include <utility>

#include "core/mesh/solid.hpp"
#include "core/mesh/union_find.hpp"

namespace hitlab {

Adjacency::Adjacency(const Mesh& mesh) : first_corner_(mesh.vertices.size() + 2), across_(3 * mesh.triangles.size()) {
    std::iota(across_.begin(), across_.end(), 0);
    const auto each_corner = [&](const auto& visit) {
        for (std::uint32_t corner = 0; corner < across_.size(); ++corner) {
            if (!repeats_a_vertex(mesh.triangles[corner / 3])) visit(corner, vertex_at(mesh, corner));
        }
    };
    // A counting sort, shifted by one so that filling it leaves the right offsets behind.
    each_corner([&](std::uint32_t, std::uint32_t vertex) { ++first_corner_[vertex + 2]; });
    std::partial_sum(first_corner_.begin(), first_corner_.end(), first_corner_.begin());
    corners_.resize(first_corner_.back());
    each_corner([&](std::uint32_t corner, std::uint32_t vertex) { corners_[first_corner_[vertex + 1]++] = corner; });

    // Each edge is linked at its lower vertex.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> sides;
    for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        sides.clear();
        for (const std::uint32_t corner : corners_at(vertex)) {
            if (const auto far = vertex_at(mesh, next(corner)); far > vertex) sides.emplace_back(far, corner);
            if (const auto far = vertex_at(mesh, previous(corner)); far > vertex)
                sides.emplace_back(far, previous(corner));
        }
        std::ranges::sort(sides);
        for (std::size_t i = 1; i < sides.size(); ++i) {
            if (sides[i].first == sides[i - 1].first) std::swap(across_[sides[i].second], across_[sides[i - 1].second]);
        }
    }
}

std::vector<std::uint32_t> label_pieces(const Mesh& mesh) {
    UnionFind pieces(mesh.vertices.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        pieces.unite(a, b);
        pieces.unite(a, c);
    }
    // Pieces are numbered in the order of their first vertices.
    constexpr std::uint32_t unlabelled = ~0U;
    std::vector<std::uint32_t> labels(mesh.vertices.size(), unlabelled);
    std::uint32_t count = 0;
    for (std::uint32_t vertex = 0; vertex < labels.size(); ++vertex) {
        std::uint32_t& label = labels[pieces.find(vertex)];
        if (label == unlabelled) label = count++;
        labels[vertex] = label;
    }
    return labels;
}

std::vector<Mesh> pieces_of(const Mesh& mesh) {
    assert(!mesh.vertices.empty());
    const std::vector<std::uint32_t> labels = label_pieces(mesh);
    std::vector<Mesh> pieces(std::ranges::max(labels) + 1);
    std::vector<std::uint32_t> new_index;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        new_index.push_back(static_cast<std::uint32_t>(pieces[labels[i]].vertices.size()));
        pieces[labels[i]].vertices.push_back(mesh.vertices[i]);
    }
    for (const auto& [a, b, c] : mesh.triangles)
        pieces[labels[a]].triangles.push_back({new_index[a], new_index[b], new_index[c]});
    return pieces;
}

MeshReport inspect(const Mesh& mesh) {
    if (mesh.triangles.empty()) return {};
    Mesh whole = welded(mesh);
    const Adjacency adjacency(whole);
    MeshReport report{.vertices = whole.vertices.size(),
                      .triangles = whole.triangles.size(),
                      .pieces = std::ranges::max(label_pieces(whole)) + std::size_t{1},
                      .area = whole.area(),
                      .bounds = Aabb::of(whole.vertices)};
    for (std::uint32_t side = 0; side < 3 * whole.triangles.size(); ++side) {
        if (repeats_a_vertex(whole.triangles[side / 3])) continue;
        // Each edge is counted once, at its lowest side.
        int count = 1;
        std::uint32_t other = adjacency.across(side);
        for (; other > side; other = adjacency.across(other)) ++count;
        if (other != side) continue;
        report.open_edges += static_cast<std::size_t>(count == 1);
        report.non_manifold_edges += static_cast<std::size_t>(count > 2);
    }
    if (const std::optional<Mesh> solid = closed_outward(std::move(whole), adjacency))
        report.volume = std::abs(solid->signed_volume());
    return report;
}

}  // namespace hitlab
