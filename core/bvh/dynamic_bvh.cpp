// Insertion follows Guttman, "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984: a full node splits and
// hands one half to its parent, so the tree deepens only at the root, whatever the order of insertion.

#include "core/bvh/dynamic_bvh.hpp"

#include <algorithm>
#include <utility>

namespace hitlab {
namespace {

using Overflow = std::array<BvhItem, BvhNode::width + 1>;

/// Orders the entries so that cutting them at the returned index gives the two smallest boxes.
std::size_t order_for_split(Overflow& entries) {
    const auto area = [](std::span<const BvhItem> items) {
        BvhBox box;
        for (const BvhItem& item : items) box.grow(item.box);
        return box.half_area();
    };
    Overflow sorted = entries;
    float best = BvhBox::far;
    std::size_t best_cut = entries.size() / 2;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(sorted, {}, [axis](const BvhItem& item) { return item.box.twice_center(axis); });
        for (std::size_t cut = 3; cut + 3 <= sorted.size(); ++cut) {
            const float cost = area(std::span(sorted).first(cut)) + area(std::span(sorted).subspan(cut));
            if (cost >= best) continue;
            best = cost;
            best_cut = cut;
            entries = sorted;
        }
    }
    return best_cut;
}

/// Returns the slot whose area grows least by including `box`, or -1 if the node is empty.
int cheapest_slot(const BvhNode& node, const BvhBox& box) {
    int best = -1;
    std::pair best_cost(BvhBox::far, BvhBox::far);
    for (int slot = 0; slot < BvhNode::width; ++slot) {
        if (node.children[slot] == BvhNode::unused) continue;
        BvhBox grown = node.box(slot);
        const float before = grown.half_area();
        grown.grow(box);
        const std::pair cost(grown.half_area() - before, before);
        if (best >= 0 && cost >= best_cost) continue;
        best = slot;
        best_cost = cost;
    }
    return best;
}

}  // namespace

DynamicBvh::DynamicBvh(std::span<const Aabb> boxes) : leaves_(boxes.size()) {
    Aabb all;
    for (const Aabb& box : boxes) all.grow(box);
    if (all.empty()) return;
    std::vector<BvhItem> items;
    items.reserve(boxes.size());
    for (std::uint32_t id = 0; id < boxes.size(); ++id) {
        if (!boxes[id].empty()) items.push_back({BvhBox::from(boxes[id], all.center()), id});
    }
    size_ = items.size();
    bvh_ = build_bvh(items, all.center());
    parents_.resize(bvh_.nodes.size());
    for (std::uint32_t index = 0; index < bvh_.nodes.size(); ++index) {
        const BvhNode& node = bvh_.nodes[index];
        for (int slot = 0; slot < BvhNode::width; ++slot) {
            if (node.children[slot] != BvhNode::unused) put({index, slot}, node.box(slot), node.children[slot]);
        }
    }
    for (const BvhItem& item : items) settle(leaves_[item.id]);
}

void DynamicBvh::set(std::uint32_t id, const Aabb& box) {
    assert(id < BvhNode::leaf_bit);
    if (id >= leaves_.size()) leaves_.resize(id + 1);
    const Leaf& leaf = leaves_[id];
    if (leaf.place.node != BvhNode::unused) {
        const Aabb home{Vec3(leaf.home_min) + bvh_.origin, Vec3(leaf.home_max) + bvh_.origin};
        if (home.overlaps(box)) {
            bvh_.nodes[leaf.place.node].set(leaf.place.slot, BvhBox::from(box, bvh_.origin), BvhNode::leaf_bit | id);
            refit_above(leaf.place.node);
            return;
        }
        remove(id);
    }
    if (box.empty()) return;
    if (size_ == 0) bvh_.origin = box.center();
    insert(id, BvhBox::from(box, bvh_.origin));
}

void DynamicBvh::insert(std::uint32_t id, const BvhBox& box) {
    std::uint32_t node = 0;
    for (;;) {
        const int slot = cheapest_slot(bvh_.nodes[node], box);
        if (slot < 0 || (bvh_.nodes[node].children[slot] & BvhNode::leaf_bit)) break;
        node = bvh_.nodes[node].children[slot];
    }
    add_child(node, box, BvhNode::leaf_bit | id);
    settle(leaves_[id]);
    ++size_;
}

void DynamicBvh::remove(std::uint32_t id) {
    assert(leaves_[id].place.node != BvhNode::unused);
    Place place = std::exchange(leaves_[id].place, {});
    for (;;) {
        BvhNode& node = bvh_.nodes[place.node];
        node.set(place.slot, {}, BvhNode::unused);
        if (place.node == 0 || std::ranges::count(node.children, BvhNode::unused) < BvhNode::width) break;
        free_nodes_.push_back(place.node);
        place = parents_[place.node];
    }
    refit_above(place.node);
    --size_;
}

void DynamicBvh::add_child(std::uint32_t node, const BvhBox& box, std::uint32_t child) {
    const BvhNode before = bvh_.nodes[node];
    Overflow entries;
    for (int slot = 0; slot < BvhNode::width; ++slot) {
        if (before.children[slot] == BvhNode::unused) {
            put({node, slot}, box, child);
            refit_above(node);
            return;
        }
        entries[slot] = {before.box(slot), before.children[slot]};
    }
    entries.back() = {box, child};
    const std::size_t cut = order_for_split(entries);

    // The root stays node 0, so both of its halves move down.
    bvh_.nodes[node] = {};
    const std::uint32_t first = node == 0 ? new_node() : node;
    const std::uint32_t second = new_node();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        put({i < cut ? first : second, static_cast<int>(i < cut ? i : i - cut)}, entries[i].box, entries[i].id);
    }
    const Place above = node == 0 ? Place{0, 0} : parents_[node];
    put(above, bvh_.nodes[first].bounds(), first);
    add_child(above.node, bvh_.nodes[second].bounds(), second);
}

void DynamicBvh::put(Place place, const BvhBox& box, std::uint32_t child) {
    bvh_.nodes[place.node].set(place.slot, box, child);
    (child & BvhNode::leaf_bit ? leaves_[child & ~BvhNode::leaf_bit].place : parents_[child]) = place;
}

void DynamicBvh::refit_above(std::uint32_t node) {
    while (node != 0) {
        const Place above = parents_[node];
        const BvhBox box = bvh_.nodes[node].bounds();
        if (box == bvh_.nodes[above.node].box(above.slot)) return;
        bvh_.nodes[above.node].set(above.slot, box, node);
        node = above.node;
    }
    bvh_.update_reach();
}

void DynamicBvh::settle(Leaf& leaf) const {
    const Place above = parents_[leaf.place.node];
    const BvhBox box = leaf.place.node == 0 ? bvh_.nodes[0].bounds() : bvh_.nodes[above.node].box(above.slot);
    leaf.home_min = {box.min[0], box.min[1], box.min[2]};
    leaf.home_max = {box.max[0], box.max[1], box.max[2]};
}

std::uint32_t DynamicBvh::new_node() {
    if (free_nodes_.empty()) {
        bvh_.nodes.emplace_back();
        parents_.emplace_back();
        return static_cast<std::uint32_t>(bvh_.nodes.size() - 1);
    }
    const std::uint32_t index = free_nodes_.back();
    free_nodes_.pop_back();
    return index;
}

}  // namespace hitlab
