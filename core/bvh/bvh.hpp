#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// An AABB in floats, relative to a tree's origin. The fourth lanes only pad it to two SIMD registers.
struct alignas(16) BvhBox {
    static constexpr float far = std::numeric_limits<float>::infinity();

    std::array<float, 4> min{far, far, far, far};
    std::array<float, 4> max{-far, -far, -far, -far};

    /// Rounds to nearest: traversal pads every box by more than that error.
    static BvhBox from(const Aabb& box, const Vec3& origin) {
        const glm::vec3 low(box.min - origin);
        const glm::vec3 high(box.max - origin);
        return {{low.x, low.y, low.z, 0}, {high.x, high.y, high.z, 0}};
    }
    [[nodiscard]] Aabb to_aabb(const Vec3& origin) const {
        return {Vec3(min[0], min[1], min[2]) + origin, Vec3(max[0], max[1], max[2]) + origin};
    }
    void grow(const BvhBox& other) {
        // The copy shows the compiler that nothing aliases, so it uses one instruction for each side.
        BvhBox grown;
        for (int i = 0; i < 4; ++i) grown.min[i] = min[i] < other.min[i] ? min[i] : other.min[i];
        for (int i = 0; i < 4; ++i) grown.max[i] = max[i] > other.max[i] ? max[i] : other.max[i];
        *this = grown;
    }
    [[nodiscard]] float half_area() const {
        const float x = max[0] - min[0];
        const float y = max[1] - min[1];
        const float z = max[2] - min[2];
        return x * y + (x + y) * z;
    }
    [[nodiscard]] float twice_center(int axis) const { return min[axis] + max[axis]; }
    bool operator==(const BvhBox&) const = default;
};

/// Eight child boxes in SoA layout, to be tested at once. An unused slot holds an empty box, which nothing hits.
struct alignas(32) BvhNode {
    static constexpr int width = 8;
    /// Marks a child as a leaf, whose other bits the tree's owner defines. Any other child is a node's index.
    static constexpr std::uint32_t leaf_bit = 1U << 31;
    static constexpr std::uint32_t unused = ~0U;

    /// The rows are min x, max x, min y, max y, min z and max z.
    std::array<std::array<float, width>, 6> planes;
    std::array<std::uint32_t, width> children;

    BvhNode() {
        for (int slot = 0; slot < width; ++slot) set(slot, {}, unused);
    }
    void set(int slot, const BvhBox& box, std::uint32_t child) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            planes[2 * axis][slot] = box.min[axis];
            planes[2 * axis + 1][slot] = box.max[axis];
        }
        children[slot] = child;
    }
    [[nodiscard]] BvhBox box(int slot) const {
        return {{planes[0][slot], planes[2][slot], planes[4][slot], 0},
                {planes[1][slot], planes[3][slot], planes[5][slot], 0}};
    }
    [[nodiscard]] BvhBox bounds() const {
        // Reduce the rows by halves, which compilers turn into a few SIMD instructions.
        const auto fold = [](const std::array<float, width>& row, const auto& pick) {
            std::array<float, 4> half{};
            for (int i = 0; i < 4; ++i) half[i] = pick(row[i], row[i + 4]);
            return pick(pick(half[0], half[2]), pick(half[1], half[3]));
        };
        const auto lower = [](float a, float b) { return a < b ? a : b; };
        const auto upper = [](float a, float b) { return a > b ? a : b; };
        return {{fold(planes[0], lower), fold(planes[2], lower), fold(planes[4], lower), 0},
                {fold(planes[1], upper), fold(planes[3], upper), fold(planes[5], upper), 0}};
    }
};

/// An eight-wide bounding volume hierarchy, independent of any shape type. Node 0 is the root.
struct Bvh {
    /// Bounds the traversal stack. Builds and insertions stay within it.
    static constexpr int max_depth = 80;

    std::vector<BvhNode> nodes{1};
    /// Boxes are relative to this point, so their precision does not depend on where the tree stands.
    Vec3 origin{0};
    /// No coordinate of any box is larger than this.
    double reach = 0;

    [[nodiscard]] Aabb bounds() const { return nodes[0].bounds().to_aabb(origin); }
    /// Returns the bounds under `affine`. It uses the boxes `levels` below the root, which are tighter than the root's.
    [[nodiscard]] Aabb bounds_under(const Affine& affine, int levels) const;
    void update_reach();

    /// Gives each leaf the BvhBox that `box_of(code)` returns, and refits the nodes above.
    template <class BoxOf>
    void refit(const BoxOf& box_of) {
        refit_node(0, box_of);
        update_reach();
    }

private:
    template <class BoxOf>
    BvhBox refit_node(std::uint32_t index, const BoxOf& box_of) {
        BvhNode& node = nodes[index];
        BvhBox all;
        for (int slot = 0; slot < BvhNode::width; ++slot) {
            const std::uint32_t child = node.children[slot];
            if (child == BvhNode::unused) continue;
            const bool is_leaf = (child & BvhNode::leaf_bit) != 0;
            const BvhBox box = is_leaf ? box_of(child & ~BvhNode::leaf_bit) : refit_node(child, box_of);
            node.set(slot, box, child);
            all.grow(box);
        }
        return all;
    }
};

struct BvhItem {
    BvhBox box;
    std::uint32_t id = 0;
};

/// Describes how a tree's owner packs items into leaves.
struct LeafFormat {
    /// The SAH counts a leaf of up to this many items as one test.
    int size = 1;
    /// Returns whether up to `size` items can share a leaf. A single item must always fit.
    std::function<bool(std::span<const BvhItem>)> fits;
    /// Returns the leaf's 31-bit code, which traversal passes to its visitor.
    std::function<std::uint32_t(std::span<const BvhItem>)> encode;
};

/// Builds by the surface area heuristic. Reorders `items`, whose boxes are relative to `origin`.
Bvh build_bvh(std::span<BvhItem> items, const Vec3& origin, const LeafFormat& leaves);

/// Builds a tree with one item in each leaf, whose code is the item's id.
Bvh build_bvh(std::span<BvhItem> items, const Vec3& origin);

}  // namespace hitlab
