#pragma once

#include "core/collider/placed.hpp"

namespace hitlab {

/// Any number of shapes that are hit as one object. It never changes, so objects and threads share it.
class Collider {
public:
    explicit Collider(std::vector<Shape> parts);
    /// `names` and `bones` have one for each part, or fewer.
    Collider(std::vector<Shape> parts, std::vector<std::string> names, std::vector<std::string> bones = {});

    [[nodiscard]] const std::vector<Shape>& parts() const { return parts_; }
    /// One for each part; empty for a part that has none.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    /// For each part, the name of the bone that it moves with, or an empty one. The parts are as they lie at rest.
    [[nodiscard]] const std::vector<std::string>& bones() const { return bones_; }
    [[nodiscard]] bool has_bones() const { return has_bones_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    /// Only a collider of several parts has one.
    [[nodiscard]] const PartTree* part_tree() const { return part_tree_.get(); }
    /// The memory that it needs, with its meshes and trees.
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<Shape> parts_;
    std::vector<std::string> names_, bones_;
    bool has_bones_ = false;
    std::unique_ptr<const PartTree> part_tree_;
    Aabb bounds_;
};

using ColliderPtr = std::shared_ptr<const Collider>;

inline ColliderPtr make_collider(std::vector<Shape> parts) {
    return std::make_shared<const Collider>(std::move(parts));
}

inline ColliderPtr make_named_collider(std::vector<Shape> parts, std::vector<std::string> names,
                                       std::vector<std::string> bones = {}) {
    return std::make_shared<const Collider>(std::move(parts), std::move(names), std::move(bones));
}

/// With each part transformed by the rules of its shape. The names and the bones stay.
ColliderPtr transformed(const Collider& collider, const Affine& affine);
/// The same with each part carried() by a motion of its own.
ColliderPtr carried(const Collider& collider, std::span<const Affine> motions);

}  // namespace hitlab
