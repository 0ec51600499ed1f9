#pragma once

#include "tests/support/support.hpp"

// Small models as the text of OBJ files, for tests of folders.

namespace hitlab::test {

inline std::string obj_of_boxes(std::span<const Aabb> boxes) {
    Mesh mesh;
    for (const Aabb& box : boxes) mesh.append(box_mesh(box));
    std::string text;
    for (const Vec3& v : mesh.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const Triangle& t : mesh.triangles) text += fmt::format("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1);
    return text;
}

/// A cube from the origin.
inline std::string crate_obj(double side = 1) {
    return obj_of_boxes(std::array{Aabb{Vec3(0), Vec3(side)}});
}

/// A top on two side panels, 2 wide, 1 high and 1 deep. No one convex part fits it.
inline std::string table_obj() {
    return obj_of_boxes(
        std::array{Aabb{{0, 0.9, 0}, {2, 1, 1}}, Aabb{{0, 0, 0}, {0.1, 0.9, 1}}, Aabb{{1.9, 0, 0}, {2, 0.9, 1}}});
}

}  // namespace hitlab::test
