#pragma once

#include "core/mesh/shapes.hpp"

namespace hitlab::test {

/// Returns a tube through at least two spheres, with a cap at each end.
inline Mesh tube_mesh(std::span<const Sphere> path, int segments) {
    const std::size_t count = path.size();
    std::vector<Vec2> profile;
    std::vector<std::pair<Vec3, Vec3>> sides;
    profile.emplace_back(0, 0);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t before = i > 0 ? i - 1 : 0;
        const std::size_t after = std::min(i + 1, count - 1);
        const Vec3 along = normalize(path[after].center - path[before].center);
        // Parallel transport of one side vector keeps the tube from twisting.
        const Vec3 last = i > 0 ? sides.back().first : Vec3(0);
        const Vec3 side = i > 0 ? normalize(last - along * dot(last, along)) : basis_around(along)[0];
        sides.emplace_back(side, cross(along, side));
        profile.emplace_back(path[i].radius, i);
    }
    profile.emplace_back(0, count - 1);

    // Bend a straight tube, in which the height of a vertex is the index of its sphere.
    Mesh mesh = lathe_mesh(profile, segments);
    for (Vec3& vertex : mesh.vertices) {
        const auto i = static_cast<std::size_t>(vertex.y);
        vertex = path[i].center + sides[i].first * vertex.z + sides[i].second * vertex.x;
    }
    return mesh;
}

}  // namespace hitlab::test
