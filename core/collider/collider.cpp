#include "core/collider/collider.hpp"

#include <cassert>

namespace hitlab {

Collider::Collider(std::vector<Shape> parts) : Collider(std::move(parts), {}) {}

Collider::Collider(std::vector<Shape> parts, std::vector<std::string> names, std::vector<std::string> bones)
    : parts_(std::move(parts)), names_(std::move(names)), bones_(std::move(bones)) {
    assert(names_.size() <= parts_.size() && bones_.size() <= parts_.size());
    has_bones_ = !std::ranges::all_of(bones_, &std::string::empty);
    names_.resize(parts_.size());
    bones_.resize(parts_.size());
    for (const Shape& part : parts_) bounds_.grow(hitlab::bounds(part));
    if (parts_.size() > 1) part_tree_ = std::make_unique<PartTree>(parts_, Affine{});
}

std::size_t Collider::bytes() const {
    std::size_t total = parts_.size() * sizeof(Shape);
    if (part_tree_) total += parts_.size() * sizeof(PlacedPart) + part_tree_->bvh.nodes.size() * sizeof(BvhNode);
    const auto add = [&](const Faceted auto& faceted) {
        const Mesh& mesh = faceted.mesh();
        total +=
            faceted.tree().bytes() + mesh.vertices.size() * sizeof(Vec3) + mesh.triangles.size() * sizeof(Triangle);
    };
    for (const Shape& part : parts_) match(part, add, [](const Primitive auto&) {});
    return total;
}

ColliderPtr transformed(const Collider& collider, const Affine& affine) {
    std::vector<Shape> parts;
    for (const Shape& part : collider.parts()) parts.push_back(transformed(part, affine));
    return make_named_collider(std::move(parts), collider.names(), collider.bones());
}

ColliderPtr carried(const Collider& collider, std::span<const Affine> motions) {
    assert(motions.size() == collider.parts().size());
    std::vector<Shape> parts;
    for (const Shape& part : collider.parts()) parts.push_back(carried(part, motions[parts.size()]));
    return make_named_collider(std::move(parts), collider.names(), collider.bones());
}

}  // namespace hitlab
