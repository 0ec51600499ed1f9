#pragma once

#include "core/bvh/bvh.hpp"

namespace hitlab {

/// A BVH with one item in each leaf, in which items are added, moved and removed in logarithmic time.
class DynamicBvh {
public:
    DynamicBvh() = default;
    /// Builds over all the boxes that are not empty. An item's id is its index.
    explicit DynamicBvh(std::span<const Aabb> boxes);

    /// Adds the item or moves it. An empty box removes it.
    void set(std::uint32_t id, const Aabb& box);

    [[nodiscard]] const Bvh& tree() const { return bvh_; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct Place {
        std::uint32_t node = BvhNode::unused;
        int slot = 0;
    };
    struct Leaf {
        Place place;
        /// The bounds of the leaf's siblings when it was inserted. It is reinserted once it has left them.
        glm::vec3 home_min{0}, home_max{0};
    };

    void insert(std::uint32_t id, const BvhBox& box);
    void remove(std::uint32_t id);
    void add_child(std::uint32_t node, const BvhBox& box, std::uint32_t child);
    void put(Place place, const BvhBox& box, std::uint32_t child);
    void refit_above(std::uint32_t node);
    void settle(Leaf& leaf) const;
    std::uint32_t new_node();

    Bvh bvh_;
    std::vector<Place> parents_{1};
    std::vector<Leaf> leaves_;
    std::vector<std::uint32_t> free_nodes_;
    std::size_t size_ = 0;
};

}  // namespace hitlab
