#include "core/collider/collider.hpp"

namespace hitlab {
namespace {

std::vector<Part> unnamed_parts(std::vector<Shape> shapes) {
    std::vector<Part> parts;
    parts.reserve(shapes.size());
    for (Shape& shape : shapes) parts.push_back({std::move(shape)});
    return parts;
}

}  // namespace

Collider::Collider(std::vector<Shape> shapes) : Collider(unnamed_parts(std::move(shapes))) {}

Collider::Collider(std::vector<Part> parts) : parts_(std::move(parts)) {
    has_bones_ = !std::ranges::all_of(parts_, &std::string::empty, &Part::bone);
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
    std::vector<Part> parts = collider.parts();
    for (Part& part : parts) {
        part.shape = transformed(part.shape, affine);
        if (const std::optional<BoneRest> rest = part.bone_rest)
            part.bone_rest = BoneRest{affine(rest->position), Transform::from(affine).rotation * rest->rotation,
                                      affine(rest->skin_center)};
    }
    return make_named_collider(std::move(parts));
}

ColliderPtr carried(const Collider& collider, std::span<const Affine> motions) {
    assert(motions.size() == collider.parts().size());
    std::vector<Part> parts = collider.parts();
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].shape = carried(parts[i].shape, motions[i]);
    return make_named_collider(std::move(parts));
}

}  // namespace hitlab
