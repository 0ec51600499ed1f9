#pragma once

#include "core/collider/placed.hpp"

namespace hitlab {

/// A compound of any number of shapes that are hit as one object. It is immutable, so objects and threads share it.
class Collider {
public:
    explicit Collider(std::vector<Part> parts);
    /// The parts get no names and no bones.
    explicit Collider(std::vector<Shape> shapes);

    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// Returns a copy of the parts' shapes.
    [[nodiscard]] std::vector<Shape> shapes() const { return shapes_of(parts_); }
    [[nodiscard]] bool has_bones() const { return has_bones_; }
    /// Returns the bounds in the collider's local space. They are empty if it has no parts.
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    /// Returns the BVH over the parts, or null if there are fewer than two.
    [[nodiscard]] const PartTree* part_tree() const { return part_tree_.get(); }
    /// Returns the memory that the collider uses, with its meshes and trees.
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<Part> parts_;
    bool has_bones_ = false;
    std::unique_ptr<const PartTree> part_tree_;
    Aabb bounds_;
};

using ColliderPtr = std::shared_ptr<const Collider>;

/// Makes a collider of shapes that are given in its local space. An Instance places it in a World.
inline ColliderPtr make_collider(std::vector<Shape> shapes) {
    return std::make_shared<const Collider>(std::move(shapes));
}

/// Makes a collider of parts that have names or bones.
inline ColliderPtr make_named_collider(std::vector<Part> parts) {
    return std::make_shared<const Collider>(std::move(parts));
}

/// Returns a copy with each part transformed by the rules of its shape. The names and the bones stay.
ColliderPtr transformed(const Collider& collider, const Affine& affine);
/// Returns a posed copy, with part i carried() by `motions[i]`. There must be one motion for each part.
ColliderPtr carried(const Collider& collider, std::span<const Affine> motions);

}  // namespace hitlab
