#pragma once

#include "tests/support/support.hpp"
#include "tests/support/tube.hpp"

// Small models whose right colliders are known.

namespace hitlab::test {

inline Mesh boxes(const std::vector<Aabb>& list) {
    Mesh mesh;
    for (const Aabb& box : list) mesh.append(box_mesh(box));
    return mesh;
}

inline Mesh table() {
    std::vector<Aabb> parts{{{-0.8, 0.7, -0.5}, {0.8, 0.78, 0.5}}};
    for (const Vec3& foot : {Vec3(-0.7, 0, -0.4), Vec3(0.6, 0, -0.4), Vec3(-0.7, 0, 0.3), Vec3(0.6, 0, 0.3)})
        parts.push_back({foot, foot + Vec3(0.1, 0.7, 0.1)});
    return boxes(parts);
}

inline Mesh stairs() {
    std::vector<Aabb> steps;
    for (const double i : {0, 1, 2, 3, 4}) steps.push_back({{0.3 * i, 0, 0}, {0.3 * i + 0.3, 0.2 * i + 0.2, 1}});
    return boxes(steps);
}

/// Its door is at x = 0, in the wall at z = 2.
inline Mesh room() {
    return boxes({{{-2, 0, -2}, {2, 0.2, 2}},
                  {{-2, 2.6, -2}, {2, 2.8, 2}},
                  {{-2, 0.2, -2}, {-1.8, 2.6, 2}},
                  {{1.8, 0.2, -2}, {2, 2.6, 2}},
                  {{-1.8, 0.2, -2}, {1.8, 2.6, -1.8}},
                  {{-1.8, 0.2, 1.8}, {-0.5, 2.6, 2}},
                  {{0.5, 0.2, 1.8}, {1.8, 2.6, 2}},
                  {{-0.5, 2.1, 1.8}, {0.5, 2.6, 2}}});
}

/// Its handle's hole is at (0.65, 0.5, 0).
inline Mesh mug() {
    Mesh mesh = lathe_mesh(std::array<Vec2, 6>{{{0, 0}, {0.5, 0}, {0.5, 1}, {0.42, 1}, {0.42, 0.1}, {0, 0.1}}}, 32);
    std::vector<Sphere> handle;
    for (int i = -6; i <= 6; ++i)
        handle.push_back({{0.48 + 0.38 * std::cos(i * pi / 12), 0.5 + 0.33 * std::sin(i * pi / 12), 0}, 0.05});
    mesh.append(tube_mesh(handle, 10));
    return mesh;
}

inline ColliderPtr model_of(const Mesh& mesh, const Affine& place = {}) {
    Mesh moved;
    moved.append(mesh, place);
    return make_collider({MeshShape(std::move(moved))});
}

}  // namespace hitlab::test
