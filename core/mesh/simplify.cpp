#include "core/mesh/simplify.hpp"

#include <meshoptimizer.h>

namespace hitlab {

Mesh simplified(const Mesh& mesh, std::size_t max_triangles) {
    Mesh result = welded(mesh);
    std::erase_if(result.triangles, repeats_a_vertex);
    if (result.triangles.size() <= max_triangles) return compacted(result);

    const Vec3 center = Aabb::of(result.vertices).center();
    std::vector<glm::vec3> points;
    points.reserve(result.vertices.size());
    for (const Vec3& vertex : result.vertices) points.emplace_back(vertex - center);
    const auto reduce = [&](const auto& simplifier) {
        std::vector<Triangle> reduced(result.triangles.size());
        reduced.resize(simplifier(reduced[0].data(), result.triangles[0].data(), 3 * result.triangles.size(),
                                  &points[0].x, points.size(), sizeof(glm::vec3), 3 * max_triangles, 1.0F) /
                       3);
        if (!reduced.empty()) result.triangles = std::move(reduced);
    };
    reduce([](auto... arguments) { return meshopt_simplify(arguments..., 0, nullptr); });
    // Edge collapse keeps the topology, which can need more triangles than the budget. Vertex clustering does not.
    if (result.triangles.size() > max_triangles)
        reduce([](auto... arguments) { return meshopt_simplifySloppy(arguments..., nullptr); });
    if (result.triangles.size() > max_triangles) {
        std::ranges::stable_sort(result.triangles, std::greater(), [&](const Triangle& t) {
            return length(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]));
        });
        result.triangles.resize(max_triangles);
    }
    return compacted(result);
}

}  // namespace hitlab
