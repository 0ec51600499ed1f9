#include "core/bvh/bvh.hpp"

namespace hitlab {
namespace {

void grow_by_boxes_below(Aabb& result, const Bvh& bvh, std::uint32_t index, const Affine& affine, int levels) {
    const BvhNode& node = bvh.nodes[index];
    for (int slot = 0; slot < BvhNode::width; ++slot) {
        const std::uint32_t child = node.children[slot];
        if (child == BvhNode::unused) continue;
        if (levels > 1 && !(child & BvhNode::leaf_bit)) {
            grow_by_boxes_below(result, bvh, child, affine, levels - 1);
        } else {
            result.grow(node.box(slot).to_aabb(bvh.origin).inflated(bvh.reach * 0x1p-23).transformed(affine));
        }
    }
}

}  // namespace

Aabb Bvh::bounds_under(const Affine& affine, int levels) const {
    assert(levels >= 1);
    Aabb result;
    grow_by_boxes_below(result, *this, 0, affine, levels);
    return result;
}

void Bvh::update_reach() {
    const Aabb box = nodes[0].bounds().to_aabb(Vec3(0));
    reach = box.empty() ? 0 : std::max(max_magnitude(box.min), max_magnitude(box.max));
}

}  // namespace hitlab
