#include "core/collider/placed.hpp"

#include <cassert>

#include "core/geometry/cylinder.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {
namespace {

using PartAndBox = std::pair<PlacedPart, Aabb>;

template <class Primitive>
PartAndBox place_primitive(const Primitive& primitive) {
    return {primitive, bounds(primitive)};
}

PlacedMesh place_tree(const TriangleTree* tree, const Affine& affine) {
    const LocalSpace space = LocalSpace::of(affine);
    return {space, tree, static_cast<float>(max_stretch(space.to_local) * (1 + 1e-6)), affine.linear == Mat3(1)};
}

PartAndBox place_hull(const Hull& hull, const Affine& affine) {
    return {PlacedHull{place_tree(&hull.tree(), affine)}, hull.tree().bounds_under(affine)};
}

PartAndBox place_cylinder(const Cylinder& cylinder, const Affine& affine) {
    return {PlacedHull{place_tree(nullptr, affine), &cylinder}, OvalCylinder(cylinder, affine).bounds()};
}

PartAndBox place_box(const Box& box, const Affine& affine) {
    if (const auto square_box = transformed(box, affine)) return place_primitive(*square_box);
    static const Hull cube = Hull::around(box_mesh(Box{Vec3(0), Vec3(1)}).vertices).value();
    const Vec3 half = max(box.half, Vec3(1e-9 * max_component(box.half) + 1e-20));
    return place_hull(cube, affine * Affine{box.axes * scaling(half), box.center});
}

}  // namespace

double max_stretch(const Mat3& linear) {
    // Gershgorin's bound on the largest eigenvalue of M M^T, which is diagonal unless M's inverse shears.
    const Mat3 gram = linear * transpose(linear);
    return std::sqrt(max_component(absolute(gram[0]) + absolute(gram[1]) + absolute(gram[2])));
}

PartAndBox place(const Shape& shape, const Affine& affine) {
    assert(determinant(affine.linear) != 0);
    return match(
        shape, [&](const Sphere& sphere) { return place_primitive(transformed(sphere, affine)); },
        [&](const Capsule& capsule) { return place_primitive(transformed(capsule, affine)); },
        [&](const Box& box) { return place_box(box, affine); },
        [&](const Cylinder& cylinder) { return place_cylinder(cylinder, affine); },
        [&](const Hull& hull) { return place_hull(hull, affine); },
        [&](const MeshShape& mesh) {
            return PartAndBox{place_tree(&mesh.tree(), affine), mesh.tree().bounds_under(affine)};
        });
}

PartTree::PartTree(std::span<const Part> shapes, const Affine& affine) {
    std::vector<Aabb> boxes;
    Aabb all;
    for (const Shape& shape : shapes) {
        const auto [part, box] = place(shape, affine);
        parts.push_back(part);
        boxes.push_back(box);
        all.grow(box);
    }
    if (all.empty()) return;
    std::vector<BvhItem> items;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (!boxes[i].empty()) items.push_back({BvhBox::from(boxes[i], all.center()), i});
    }
    bvh = build_bvh(items, all.center());
}

}  // namespace hitlab
