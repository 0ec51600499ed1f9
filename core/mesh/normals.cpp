#include "core/mesh/normals.hpp"

#include <numeric>

#include "core/mesh/adjacency.hpp"

namespace hitlab {
namespace {

/// Returns for each corner the first of its fan: the corners at its vertex that no sharp edge separates from it.
std::vector<std::uint32_t> smooth_fans(const Mesh& mesh, std::span<const Vec3> faces) {
    // The crease angle is about 37 degrees, so a tube of ten sides is smooth and a chamfer is not.
    constexpr double min_smooth_cosine = 0.8;
    std::vector<std::uint32_t> first(3 * faces.size());
    std::iota(first.begin(), first.end(), 0);
    const auto root = [&](std::uint32_t corner) {
        while (first[corner] != corner) corner = first[corner] = first[first[corner]];
        return corner;
    };
    const Adjacency adjacency(mesh);
    for (std::uint32_t side = 0; side < first.size(); ++side) {
        const std::uint32_t neighbour = Adjacency::next(adjacency.across(side));
        if (vertex_at(mesh, neighbour) != vertex_at(mesh, side)) continue;
        if (dot(faces[side / 3], faces[neighbour / 3]) <= min_smooth_cosine) continue;
        const std::uint32_t a = root(side);
        const std::uint32_t b = root(neighbour);
        first[std::max(a, b)] = std::min(a, b);
    }
    for (std::uint32_t corner = 0; corner < first.size(); ++corner) first[corner] = root(corner);
    return first;
}

}  // namespace

std::vector<glm::vec3> corner_normals(const Model& model) {
    const Mesh mesh = welded(model.mesh);
    std::vector<Vec3> faces;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
        faces.push_back(normalize_or(area_normal(mesh.corners(i)), {0, 1, 0}));
    const std::vector<std::uint32_t> fans = smooth_fans(mesh, faces);

    // Weighting each face by its angle at the vertex makes the result independent of how a quad was triangulated.
    std::vector<Vec3> sums(fans.size(), Vec3(0));
    for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
        const Vec3& tip = mesh.vertices[vertex_at(mesh, corner)];
        const Vec3 u = mesh.vertices[vertex_at(mesh, Adjacency::next(corner))] - tip;
        const Vec3 v = mesh.vertices[vertex_at(mesh, Adjacency::previous(corner))] - tip;
        sums[fans[corner]] += faces[corner / 3] * std::atan2(length(cross(u, v)), dot(u, v));
    }

    std::vector<glm::vec3> normals;
    normals.reserve(fans.size());
    for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
        const Vec3 smooth = normalize_or(sums[fans[corner]], faces[corner / 3]);
        const std::uint32_t index = model.normals.index(corner / 3, static_cast<int>(corner % 3));
        const Vec3 own = index < model.normals.values.size() ? Vec3(model.normals.values[index]) : Vec3(0);
        normals.emplace_back(is_finite(own) ? normalize_or(own, smooth) : smooth);
    }
    return normals;
}

}  // namespace hitlab
