#pragma once

#include "core/bvh/bvh.hpp"

namespace hitlab {

/// A BVH that finds the points on a segment. Each point has its own tolerance, which is called its reach.
class PointTree {
public:
    /// A point whose reach is negative is left out. The lists must outlive the tree.
    PointTree(std::span<const Vec3> points, std::span<const double> reaches);

    /// Replaces `found` with the points on the segment, its ends included, in order from `a` to `b`.
    void find_on(const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;
    /// Returns for each point the first unmerged point that is within the reach of both.
    [[nodiscard]] std::vector<std::uint32_t> merged() const;

private:
    void find_below(const BvhNode& node, const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;

    std::span<const Vec3> points_;
    std::span<const double> reaches_;
    Bvh bvh_;
};

}  // namespace hitlab
