#include "core/mesh/simplify.hpp"

#include <meshoptimizer.h>

namespace hitlab {
namespace {

/// Returns the vertices as floats about their centre.
std::vector<glm::vec3> centered_points(const Mesh& mesh) {
    const Vec3 center = Aabb::of(mesh.vertices).center();
    std::vector<glm::vec3> points;
    points.reserve(mesh.vertices.size());
    for (const Vec3& vertex : mesh.vertices) points.emplace_back(vertex - center);
    return points;
}

/// Runs one of meshoptimizer's simplifiers. `error` is a share of the mesh's longest side.
template <class Simplifier>
void reduce(Mesh& mesh, std::span<const glm::vec3> points, std::size_t triangles, double error,
            const Simplifier& simplifier) {
    std::vector<Triangle> reduced(mesh.triangles.size());
    const std::size_t indices =
        simplifier(reduced[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(), &points[0].x, points.size(),
                   sizeof(glm::vec3), 3 * triangles, static_cast<float>(error));
    reduced.resize(indices / 3);
    if (!reduced.empty()) mesh.triangles = std::move(reduced);
}

}  // namespace

Mesh simplified_within(const Mesh& mesh, double error) {
    Mesh result = welded(mesh);
    std::erase_if(result.triangles, repeats_a_vertex);
    if (result.triangles.empty()) return {};
    reduce(result, centered_points(result), 0, error / max_component(Aabb::of(result.vertices).size()),
           [](auto... arguments) { return meshopt_simplify(arguments..., meshopt_SimplifyLockBorder, nullptr); });
    return compacted(result);
}

Mesh simplified(const Mesh& mesh, std::size_t max_triangles) {
    Mesh result = welded(mesh);
    std::erase_if(result.triangles, repeats_a_vertex);
    if (result.triangles.size() <= max_triangles) return compacted(result);

    const std::vector<glm::vec3> points = centered_points(result);
    reduce(result, points, max_triangles, 1,
           [](auto... arguments) { return meshopt_simplify(arguments..., 0, nullptr); });
    // Edge collapse keeps the topology, which can need more triangles than the budget. Vertex clustering does not.
    if (result.triangles.size() > max_triangles)
        reduce(result, points, max_triangles, 1,
               [](auto... arguments) { return meshopt_simplifySloppy(arguments..., nullptr); });
    if (result.triangles.size() > max_triangles) {
        std::ranges::stable_sort(result.triangles, std::greater(), [&](const Triangle& t) {
            return length(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]));
        });
        result.triangles.resize(max_triangles);
    }
    return compacted(result);
}

}  // namespace hitlab
