#include "core/mesh/adjacency.hpp"

#include <utility>

#include <numeric>

namespace hitlab {
namespace {

/// The volume of a closed mesh, some of whose triangles may be flipped. Each patch that hangs together across
/// two-sided edges is made consistent, and then faces the way that most of its area does.
std::optional<double> enclosed_volume(const Mesh& mesh, const Adjacency& adjacency) {
    std::vector<std::int8_t> facing(mesh.triangles.size(), 0);
    std::vector<std::uint32_t> open;
    double sixfold = 0;
    for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
        if (facing[seed] != 0) continue;
        facing[seed] = 1;
        open = {seed};
        double patch_volume = 0;
        double patch_area = 0;
        while (!open.empty()) {
            const std::uint32_t triangle = open.back();
            open.pop_back();
            const Corners corners = mesh.corners(triangle);
            patch_volume += facing[triangle] * dot(corners[0] - mesh.vertices[0], area_normal(corners));
            patch_area += facing[triangle] * length(area_normal(corners));
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                const std::uint32_t other = adjacency.across(side);
                if (other == side || adjacency.across(other) != side) continue;
                const bool agrees = vertex_at(mesh, other) != vertex_at(mesh, side);
                const auto wanted = static_cast<std::int8_t>(agrees ? facing[triangle] : -facing[triangle]);
                if (facing[other / 3] == -wanted) return std::nullopt;  // One-sided, like a Klein bottle.
                if (std::exchange(facing[other / 3], wanted) == 0) open.push_back(other / 3);
            }
        }
        sixfold += patch_area < 0 ? -patch_volume : patch_volume;
    }
    return std::abs(sixfold) / 6;
}

}  // namespace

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
    std::vector<std::uint32_t> parent(mesh.vertices.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t vertex) {
        while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    };
    for (const Triangle& triangle : mesh.triangles) {
        const std::array roots{root(triangle[0]), root(triangle[1]), root(triangle[2])};
        for (const std::uint32_t each : roots) parent[each] = std::ranges::min(roots);
    }
    // A parent always has the lower index, so it has its label by the time that its child needs it.
    std::uint32_t count = 0;
    for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex)
        parent[vertex] = parent[vertex] == vertex ? count++ : parent[parent[vertex]];
    return parent;
}

MeshReport inspect(const Mesh& mesh) {
    if (mesh.triangles.empty()) return {};
    const Mesh whole = welded(mesh);
    const Adjacency adjacency(whole);
    MeshReport report{.vertices = whole.vertices.size(),
                      .triangles = whole.triangles.size(),
                      .pieces = std::ranges::max(label_pieces(whole)) + std::size_t{1},
                      .area = whole.area(),
                      .bounds = Aabb::of(whole.vertices)};
    bool closed = true;
    for (std::uint32_t side = 0; side < 3 * whole.triangles.size(); ++side) {
        if (repeats_a_vertex(whole.triangles[side / 3])) continue;
        // Each edge is counted once, at its lowest side.
        int count = 1;
        std::uint32_t other = adjacency.across(side);
        for (; other > side; other = adjacency.across(other)) ++count;
        if (other != side) continue;
        report.open_edges += static_cast<std::size_t>(count == 1);
        report.non_manifold_edges += static_cast<std::size_t>(count > 2);
        closed = closed && count % 2 == 0;
    }
    if (closed) report.volume = enclosed_volume(whole, adjacency);
    return report;
}

}  // namespace hitlab
