#pragma once

#include "core/collider/placed.hpp"

namespace hitlab {

/// Any number of shapes that are hit as one object. It never changes, so objects and threads share it.
class Collider {
public:
    explicit Collider(std::vector<Part> parts);
    /// The parts get no names and no bones.
    explicit Collider(std::vector<Shape> shapes);

    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// Returns a copy of the parts' shapes.
    [[nodiscard]] std::vector<Shape> shapes() const { return shapes_of(parts_); }
    [[nodiscard]] bool has_bones() const { return has_bones_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    /// Only a collider of several parts has one.
    [[nodiscard]] const PartTree* part_tree() const { return part_tree_.get(); }
    /// The memory that it needs, with its meshes and trees.
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<Part> parts_;
    bool has_bones_ = false;
    std::unique_ptr<const PartTree> part_tree_;
    Aabb bounds_;
};

using ColliderPtr = std::shared_ptr<const Collider>;

inline ColliderPtr make_collider(std::vector<Shape> shapes) {
    return std::make_shared<const Collider>(std::move(shapes));
}

/// The same for parts that have names or bones.
inline ColliderPtr make_named_collider(std::vector<Part> parts) {
    return std::make_shared<const Collider>(std::move(parts));
}

/// With each part transformed by the rules of its shape. The names and the bones stay.
ColliderPtr transformed(const Collider& collider, const Affine& affine);
/// The same with each part carried() by a motion of its own.
ColliderPtr carried(const Collider& collider, std::span<const Affine> motions);

}  // namespace hitlab
