#include "core/measure/cleaning.hpp"

#include <numeric>

#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

/// Tests the three cross-product axes of the segment and the box, so that a long diagonal edge does not visit
/// everything in its bounds.
bool line_meets_box(const Vec3& a, const Vec3& b, const Aabb& box) {
    const Vec3 along = absolute(b - a);
    const Vec3 half = box.size() / 2.0;
    const Vec3 allowed(half.y * along.z + half.z * along.y, half.z * along.x + half.x * along.z,
                       half.x * along.y + half.y * along.x);
    return all(lessThanEqual(absolute(cross(b - a, box.center() - a)), allowed));
}

}  // namespace

PointTree::PointTree(std::span<const Vec3> points, std::span<const double> reaches)
    : points_(points), reaches_(reaches) {
    assert(points.size() == reaches.size());
    const Aabb bounds = Aabb::of(points);
    // The padding exceeds the error of rounding a box to floats.
    const double padding = 2e-7 * bounds.diagonal();
    std::vector<BvhItem> items;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (reaches[i] < 0) continue;
        items.push_back({BvhBox::from(Aabb::around(points[i], Vec3(reaches[i] + padding)), bounds.center()), i});
    }
    if (!items.empty()) bvh_ = build_bvh(items, bounds.center());
}

void PointTree::find_below(const BvhNode& node, const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const {
    const BvhBox span = BvhBox::from({min(a, b), max(a, b)}, bvh_.origin);
    for (int slot = 0; slot < BvhNode::width; ++slot) {
        bool overlaps = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            overlaps &= node.planes[2 * axis][slot] <= span.max[axis];
            overlaps &= node.planes[2 * axis + 1][slot] >= span.min[axis];
        }
        if (!overlaps) continue;
        const std::uint32_t child = node.children[slot];
        if ((child & BvhNode::leaf_bit) != 0) {
            const std::uint32_t i = child & ~BvhNode::leaf_bit;
            if (distance(nearest_on_segment(a, b, points_[i]), points_[i]) <= reaches_[i]) found.push_back(i);
        } else if (line_meets_box(a, b, node.box(slot).to_aabb(bvh_.origin))) {
            find_below(bvh_.nodes[child], a, b, found);
        }
    }
}

void PointTree::find_on(const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const {
    found.clear();
    find_below(bvh_.nodes[0], a, b, found);
    std::ranges::sort(found, {}, [&](std::uint32_t i) { return std::pair(dot(points_[i] - a, b - a), i); });
}

std::vector<std::uint32_t> PointTree::merged() const {
    std::vector<std::uint32_t> first(points_.size());
    std::iota(first.begin(), first.end(), 0);
    std::vector<std::uint32_t> found;
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
        if (reaches_[i] < 0 || first[i] != i) continue;
        find_on(points_[i], points_[i], found);
        for (const std::uint32_t other : found) {
            if (other > i && first[other] == other && distance(points_[i], points_[other]) <= reaches_[i])
                first[other] = i;
        }
    }
    return first;
}

}  // namespace hitlab
