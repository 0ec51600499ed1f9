#pragma once

#include "core/collider/placed.hpp"

namespace hitlab {

/// Any number of shapes that are hit as one object. It never changes, so objects and threads share it.
class Collider {
public:
    explicit Collider(std::vector<Shape> parts);

    [[nodiscard]] const std::vector<Shape>& parts() const { return parts_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    /// Only a collider of several parts has one.
    [[nodiscard]] const PartTree* part_tree() const { return part_tree_.get(); }
    /// The memory that it needs, with its meshes and trees.
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<Shape> parts_;
    std::unique_ptr<const PartTree> part_tree_;
    Aabb bounds_;
};

using ColliderPtr = std::shared_ptr<const Collider>;

inline ColliderPtr make_collider(std::vector<Shape> parts) {
    return std::make_shared<const Collider>(std::move(parts));
}

}  // namespace hitlab
