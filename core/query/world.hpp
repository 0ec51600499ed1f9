#pragma once

#include "core/bvh/dynamic_bvh.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/surface_material.hpp"

namespace hitlab {

/// The caller chooses the ids. A world's memory grows with the highest one, so keep them dense.
using ObjectId = std::uint32_t;
inline constexpr ObjectId no_object = ~0U;

/// Bit n stands for layer n.
using LayerMask = std::uint32_t;
inline constexpr int layer_count = 32;
inline constexpr int ignore_raycast_layer = 2;
inline constexpr LayerMask all_layers = ~0U;
inline constexpr LayerMask default_layers = ~(1U << ignore_raycast_layer);

/// A collider placed in a world. Nothing hits it if the collider is null or the transform is singular.
struct Instance {
    ColliderPtr collider;
    Affine transform;           ///< From the collider's local space to world space.
    int layer = 0;              ///< From 0 to layer_count - 1.
    LayerMask more_layers = 0;  ///< Further layers that it is on, as a body in Godot can be.
    SurfaceMaterial material;
};

/// A flat set of instances under one BVH. Any number of threads may query it while none changes it.
class World {
public:
    World() = default;
    /// Builds the whole BVH at once, which gives a better tree than set() does. An instance's id is its index.
    explicit World(std::span<const Instance> instances);
    /// Makes a world of one object, with id 0 and the identity transform.
    explicit World(ColliderPtr collider);

    /// Adds or replaces an object. Like move() and remove(), it touches only one path of the tree.
    void set(ObjectId id, const Instance& instance);
    /// Gives an object a new local-to-world transform, and undoes move_parts(). `id` must be below id_limit().
    void move(ObjectId id, const Affine& transform);
    /// Poses a character: part i of the object's collider is carried() by `motions[i]`, and then translated by
    /// `offset`. This replaces the object's transform. The object must have a collider, with one motion for each part.
    /// From the second call on it allocates nothing.
    void move_parts(ObjectId id, std::span<const Affine> motions, const Vec3& offset);
    void remove(ObjectId id) { set(id, {}); }

    /// Returns how many objects can be hit.
    [[nodiscard]] std::size_t size() const { return tree_.size(); }
    /// Returns a value above every id that was ever set.
    [[nodiscard]] ObjectId id_limit() const { return static_cast<ObjectId>(slots_.size()); }
    /// Returns the world-space bounds of the objects that can be hit. They are empty if there is none.
    [[nodiscard]] Aabb bounds() const { return tree_.tree().bounds(); }

    [[nodiscard]] const SurfaceMaterial& material(ObjectId id) const { return owners_[id].material; }

    // The query kernels read these.
    [[nodiscard]] const Bvh& bvh() const { return tree_.tree(); }
    [[nodiscard]] const PlacedCollider& placed(ObjectId id) const { return slots_[id].placed; }
    [[nodiscard]] bool is_in(ObjectId id, LayerMask layers) const { return (layers & layers_[id]) != 0; }

private:
    /// A slot fills two cache lines.
    struct alignas(64) Slot {
        PlacedCollider placed;
    };
    /// Keeps alive what a slot points to.
    struct Owner {
        ColliderPtr collider;
        /// A posed compound cannot share its collider's tree. Nor can one with a non-uniform scale, since its round
        /// parts do not stretch. Copies of the world share this tree until either changes it.
        std::shared_ptr<PartTree> own_tree;
        SurfaceMaterial material;
    };

    void assign(ObjectId id, const Instance& instance);
    Aabb place(ObjectId id, const Affine& transform);

    DynamicBvh tree_;
    std::vector<Slot> slots_;
    std::vector<LayerMask> layers_;
    std::vector<Owner> owners_;
};

}  // namespace hitlab
