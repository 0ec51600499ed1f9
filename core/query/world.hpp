#pragma once

#include "core/bvh/dynamic_bvh.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

/// Chosen by the caller. A world's memory grows with the highest id, so keep them dense.
using ObjectId = std::uint32_t;
inline constexpr ObjectId no_object = ~0U;

/// Bit n stands for layer n.
using LayerMask = std::uint32_t;
inline constexpr int layer_count = 32;
inline constexpr int ignore_raycast_layer = 2;
inline constexpr LayerMask all_layers = ~0U;
inline constexpr LayerMask default_layers = ~(1U << ignore_raycast_layer);

/// A collider at a place. Without a collider, or with a transform that cannot be inverted, nothing hits it.
struct Instance {
    ColliderPtr collider;
    Affine transform;
    int layer = 0;
};

/// A flat set of instances under one BVH. Any number of threads may query it while none changes it.
class World {
public:
    World() = default;
    /// Builds the best tree at once. An instance's id is its index.
    explicit World(std::span<const Instance> instances);
    /// A world of one object, id 0, where the collider's own coordinates put it.
    explicit World(ColliderPtr collider);

    /// Adds or replaces an object. Like move() and remove(), it touches only one path of the tree.
    void set(ObjectId id, const Instance& instance);
    void move(ObjectId id, const Affine& transform);
    /// Poses a character: each part of the object's collider is carried() by a motion of its own, and then moved by
    /// `offset`. From the second call on it allocates nothing.
    void move_parts(ObjectId id, std::span<const Affine> motions, const Vec3& offset);
    void remove(ObjectId id) { set(id, {}); }

    /// How many objects can be hit.
    [[nodiscard]] std::size_t size() const { return tree_.size(); }
    /// Above every id that was ever set.
    [[nodiscard]] ObjectId id_limit() const { return static_cast<ObjectId>(slots_.size()); }
    [[nodiscard]] Aabb bounds() const { return tree_.tree().bounds(); }

    // What the query kernels read.
    [[nodiscard]] const Bvh& bvh() const { return tree_.tree(); }
    [[nodiscard]] const PlacedCollider& placed(ObjectId id) const { return slots_[id].placed; }
    [[nodiscard]] bool is_in(ObjectId id, LayerMask layers) const { return (layers >> layers_[id] & 1) != 0; }

private:
    /// Two cache lines.
    struct alignas(64) Slot {
        PlacedCollider placed;
    };
    /// Keeps alive what a slot points to.
    struct Owner {
        ColliderPtr collider;
        /// A posed compound cannot share its collider's tree. Nor can a stretched one, since its round parts do not
        /// stretch with it. Copies of the world share this one until either changes it.
        std::shared_ptr<PartTree> own_tree;
    };

    void assign(ObjectId id, const Instance& instance);
    Aabb place(ObjectId id, const Affine& transform);

    DynamicBvh tree_;
    std::vector<Slot> slots_;
    std::vector<std::uint8_t> layers_;
    std::vector<Owner> owners_;
};

}  // namespace hitlab
