#include "core/collider/collider.hpp"

namespace hitlab {

Collider::Collider(std::vector<Shape> parts) : parts_(std::move(parts)) {
    for (const Shape& part : parts_) bounds_.grow(hitlab::bounds(part));
    if (parts_.size() > 1) part_tree_ = std::make_unique<PartTree>(parts_, Affine{});
}

std::size_t Collider::bytes() const {
    std::size_t total = parts_.size() * sizeof(Shape);
    if (part_tree_) total += parts_.size() * sizeof(PlacedPart) + part_tree_->bvh.nodes.size() * sizeof(BvhNode);
    const auto add = [&](const auto* faceted) {
        if (!faceted) return;
        const Mesh& mesh = faceted->mesh();
        total +=
            faceted->tree().bytes() + mesh.vertices.size() * sizeof(Vec3) + mesh.triangles.size() * sizeof(Triangle);
    };
    for (const Shape& part : parts_) {
        add(std::get_if<Hull>(&part));
        add(std::get_if<MeshShape>(&part));
    }
    return total;
}

}  // namespace hitlab
