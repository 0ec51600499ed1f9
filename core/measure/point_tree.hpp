#pragma once

#include "core/bvh/bvh.hpp"

namespace hitlab {

/// Finds the points that lie on a segment. Each point has a reach of its own, within which it counts as on it.
class PointTree {
public:
    /// A point whose reach is negative is left out. The lists must outlive the tree.
    PointTree(std::span<const Vec3> points, std::span<const double> reaches);

    /// Replaces `found` with those on the segment, its ends included, in order from `a` to `b`.
    void find_on(const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;
    /// For each point, the first that it reaches and is reached by, and that is not itself merged into another.
    [[nodiscard]] std::vector<std::uint32_t> merged() const;

private:
    void find_below(const BvhNode& node, const Vec3& a, const Vec3& b, std::vector<std::uint32_t>& found) const;

    std::span<const Vec3> points_;
    std::span<const double> reaches_;
    Bvh bvh_;
};

}  // namespace hitlab
