#include "core/mesh/normals.hpp"

#include "core/mesh/adjacency.hpp"

namespace hitlab {

std::vector<glm::vec3> corner_normals(const Model& model) {
    // About 37 degrees: a tube of ten sides is round, and a chamfer is not.
    constexpr double least_smooth_cosine = 0.8;
    // Each corner looks at all the others round its vertex, so the hub of a large fan stays flat.
    constexpr std::size_t most_neighbours = 256;
    const Mesh mesh = welded(model.mesh);
    const Adjacency adjacency(mesh);
    std::vector<Vec3> faces;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
        faces.push_back(normalize_or(area_normal(mesh.corners(i)), {0, 1, 0}));

    // Weighing each face by its angle at the vertex makes the result independent of how a quad was cut.
    std::vector<double> angles;
    for (std::uint32_t corner = 0; corner < 3 * faces.size(); ++corner) {
        const Vec3& tip = mesh.vertices[vertex_at(mesh, corner)];
        const Vec3 u = mesh.vertices[vertex_at(mesh, Adjacency::next(corner))] - tip;
        const Vec3 v = mesh.vertices[vertex_at(mesh, Adjacency::previous(corner))] - tip;
        angles.push_back(std::atan2(length(cross(u, v)), dot(u, v)));
    }

    std::vector<glm::vec3> normals;
    normals.reserve(angles.size());
    for (std::uint32_t corner = 0; corner < angles.size(); ++corner) {
        const Vec3& face = faces[corner / 3];
        const std::uint32_t own = model.normals.index(corner / 3, static_cast<int>(corner % 3));
        Vec3 sum = own < model.normals.values.size() ? Vec3(model.normals.values[own]) : Vec3(0);
        const auto around = adjacency.corners_at(vertex_at(mesh, corner));
        if (sum == Vec3(0) && around.size() <= most_neighbours) {
            for (const std::uint32_t other : around) {
                if (dot(faces[other / 3], face) > least_smooth_cosine) sum += faces[other / 3] * angles[other];
            }
        }
        normals.emplace_back(is_finite(sum) ? normalize_or(sum, face) : face);
    }
    return normals;
}

}  // namespace hitlab
