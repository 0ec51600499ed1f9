// Builds a binary tree by binned SAH (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007),
// then collapses it into the cheapest eight-wide tree (Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal
// on GPUs Through Compressed Wide BVHs", 2017).

#include <algorithm>
#include <utility>

#include "core/base/profiler.hpp"
#include "core/bvh/bvh.hpp"

namespace hitlab {
namespace {

constexpr int fan_out = BvhNode::width;
constexpr int max_bins = 32;
/// Past this depth splits are by count, so that any input stays within Bvh::max_depth.
constexpr int max_sah_depth = 40;

struct BinaryNode {
    BvhBox box;
    std::uint32_t first = 0, count = 0;
    std::uint32_t left = 0;  ///< The right child follows it. 0 in a leaf.
    /// cost[n - 1] is the minimum total area of wide nodes with which this subtree fills at most n slots. left_slots[n
    /// - 1] is how many of those the left child gets, or 0 if the subtree takes a single slot.
    std::array<float, fan_out> cost{};
    std::array<std::uint8_t, fan_out> left_slots{};
    std::uint8_t left_slots_as_node = 0;
};

struct Bin {
    BvhBox box;
    std::uint32_t count = 0;
};

/// Maps the centre of a box to its bin on each axis.
struct Binning {
    Binning(const BvhBox& box, int bins) : last(bins - 1) {
        for (int axis = 0; axis < 3; ++axis) {
            const float extent = 2 * (box.max[axis] - box.min[axis]);
            start[axis] = 2 * box.min[axis];
            scale[axis] = extent > 1e-30F ? static_cast<float>(bins) / extent : 0;
        }
    }
    [[nodiscard]] int bin(const BvhBox& box, int axis) const {
        return std::min(static_cast<int>((box.twice_center(axis) - start[axis]) * scale[axis]), last);
    }

    std::array<float, 3> start{}, scale{};
    int last;
};

struct Split {
    float cost = BvhBox::far;
    int axis = 0;
    int bin = 0;  ///< The last bin on the left.
    BvhBox left, right;
};

class BvhBuilder {
public:
    BvhBuilder(std::span<BvhItem> items, const LeafFormat& leaves)
        : items_(items), leaf_size_(leaves.size), leaves_(leaves) {}

    std::vector<BvhNode> build() {
        binary_.reserve(items_.size() * 3 / leaf_size_ + 1);
        binary_.push_back({bounds_of(items_), 0, static_cast<std::uint32_t>(items_.size())});
        subdivide(0, 0);
        emit_node(0);
        wide_.shrink_to_fit();
        return std::move(wide_);
    }

private:
    static BvhBox bounds_of(std::span<const BvhItem> items) {
        BvhBox box;
        for (const BvhItem& item : items) box.grow(item.box);
        return box;
    }

    [[nodiscard]] float leaves_for(std::uint32_t count) const {
        const std::uint32_t leaves = (count + leaf_size_ - 1) / leaf_size_;
        return static_cast<float>(leaves);
    }

    Split best_split(std::span<const BvhItem> items, const Binning& binning) {
        const int bins = binning.last + 1;
        for (auto& row : bins_) std::fill_n(row.begin(), bins, Bin{});
        for (const BvhItem& item : items) {
            for (int axis = 0; axis < 3; ++axis) {
                Bin& bin = bins_[axis][binning.bin(item.box, axis)];
                bin.box.grow(item.box);
                ++bin.count;
            }
        }
        Split best;
        for (int axis = 0; axis < 3; ++axis) {
            const auto& row = bins_[axis];
            BvhBox right;
            for (int bin = bins - 1; bin > 0; --bin) {
                right.grow(row[bin].box);
                right_boxes_[bin] = right;
            }
            Bin left;
            for (int bin = 0; bin + 1 < bins; ++bin) {
                left.box.grow(row[bin].box);
                left.count += row[bin].count;
                const auto rest = static_cast<std::uint32_t>(items.size()) - left.count;
                if (left.count == 0 || rest == 0) continue;
                const float cost = left.box.half_area() * leaves_for(left.count) +
                                   right_boxes_[bin + 1].half_area() * leaves_for(rest);
                if (cost < best.cost) best = {cost, axis, bin, left.box, right_boxes_[bin + 1]};
            }
        }
        return best;
    }

    /// Reorders `items` into two groups, and returns the size of the first with the bounds of both.
    std::pair<std::size_t, Split> partition(std::span<BvhItem> items, const BvhBox& box, int depth) {
        if (depth < max_sah_depth && items.size() > 2) {
            const Binning binning(box, std::min(max_bins, 4 + static_cast<int>(items.size() / 4)));
            const Split split = best_split(items, binning);
            if (split.cost < BvhBox::far) {
                // Swaps every item, since a branch on the side would be mispredicted half the time.
                std::size_t left_count = 0;
                for (BvhItem& item : items) {
                    const bool goes_left = binning.bin(item.box, split.axis) <= split.bin;
                    std::swap(item, items[left_count]);
                    left_count += static_cast<std::size_t>(goes_left);
                }
                return {left_count, split};
            }
        }
        const int axis = largest_axis(box.to_aabb(Vec3(0)).size());
        const std::size_t half = items.size() / 2;
        std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [axis](const BvhItem& item) { return item.box.twice_center(axis); });
        return {half, {.left = bounds_of(items.first(half)), .right = bounds_of(items.subspan(half))}};
    }

    void subdivide(std::uint32_t index, int depth) {
        const std::uint32_t first = binary_[index].first;
        const std::uint32_t count = binary_[index].count;
        if (count == 1 || (count <= leaf_size_ && leaves_.fits(items_.subspan(first, count)))) return;
        const auto [middle, split] = partition(items_.subspan(first, count), binary_[index].box, depth);
        const auto left_count = static_cast<std::uint32_t>(middle);
        const auto left = static_cast<std::uint32_t>(binary_.size());
        binary_[index].left = left;
        binary_.push_back({split.left, first, left_count});
        binary_.push_back({split.right, first + left_count, count - left_count});
        subdivide(left, depth + 1);
        subdivide(left + 1, depth + 1);
        price(binary_[index], binary_[left], binary_[left + 1]);
    }

    static void price(BinaryNode& node, const BinaryNode& left, const BinaryNode& right) {
        for (int slots = 2; slots <= fan_out; ++slots) {
            node.cost[slots - 1] = BvhBox::far;
            for (int share = 1; share < slots; ++share) {
                const float cost = left.cost[share - 1] + right.cost[slots - share - 1];
                if (cost < node.cost[slots - 1] || share == 1) {
                    node.cost[slots - 1] = cost;
                    node.left_slots[slots - 1] = static_cast<std::uint8_t>(share);
                }
            }
        }

        node.left_slots_as_node = node.left_slots[fan_out - 1];
        node.cost[0] = node.box.half_area() + node.cost[fan_out - 1];
        for (int slots = 2; slots <= fan_out; ++slots) {
            if (node.cost[0] >= node.cost[slots - 1]) continue;
            node.cost[slots - 1] = node.cost[0];
            node.left_slots[slots - 1] = 0;
        }
    }

    /// Lists the binary nodes that stand for subtree `index` in at most `slots` slots.
    void gather(std::uint32_t index, int slots, std::uint32_t*& out) const {
        const BinaryNode& node = binary_[index];
        const int share = node.left_slots[slots - 1];
        if (share == 0) {
            *out++ = index;
        } else {
            gather(node.left, share, out);
            gather(node.left + 1, slots - share, out);
        }
    }

    std::uint32_t emit_node(std::uint32_t index) {
        std::array<std::uint32_t, fan_out> members{};
        std::uint32_t* end = members.data();
        const BinaryNode& top = binary_[index];
        if (top.left == 0) {
            *end++ = index;
        } else {
            gather(top.left, top.left_slots_as_node, end);
            gather(top.left + 1, fan_out - top.left_slots_as_node, end);
        }
        const auto result = static_cast<std::uint32_t>(wide_.size());
        wide_.emplace_back();
        for (int slot = 0; slot < end - members.data(); ++slot) {
            const BinaryNode& member = binary_[members[slot]];
            const std::uint32_t child =
                member.left == 0 ? BvhNode::leaf_bit | leaves_.encode(items_.subspan(member.first, member.count))
                                 : emit_node(members[slot]);
            wide_[result].set(slot, member.box, child);
        }
        return result;
    }

    std::span<BvhItem> items_;
    std::uint32_t leaf_size_;
    const LeafFormat& leaves_;
    std::vector<BinaryNode> binary_;
    std::vector<BvhNode> wide_;
    std::array<std::array<Bin, max_bins>, 3> bins_;
    std::array<BvhBox, max_bins> right_boxes_;
};

}  // namespace

Bvh build_bvh(std::span<BvhItem> items, const Vec3& origin, const LeafFormat& leaves) {
    assert(leaves.size >= 1 && leaves.encode && (leaves.size == 1 || leaves.fits));
    const ProfileScope scope("Build BVH");
    Bvh bvh{.origin = origin};
    if (!items.empty()) bvh.nodes = BvhBuilder(items, leaves).build();
    bvh.update_reach();
    return bvh;
}

Bvh build_bvh(std::span<BvhItem> items, const Vec3& origin) {
    return build_bvh(items, origin, {.encode = [](std::span<const BvhItem> leaf) { return leaf[0].id; }});
}

}  // namespace hitlab
