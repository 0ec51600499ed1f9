#pragma once

#include "core/robot/pair_classes.hpp"

namespace hitlab {

/// A pose in which two links' colliders touch, or may come to, although their meshes do not.
struct FalseContact {
    LinkPair links;
    /// From the second link's frame into the first's.
    Affine relative;
    /// The share of the free poses that it stands for. It is 1 in a pose that the robot starts from.
    double weight = 0;
    /// The number of its pose, if that is a sampled one.
    std::optional<int> pose;

    [[nodiscard]] bool is_at_start() const { return weight == 1; }
};

/// Returns a sample of the false contacts between the tested ones of `pairs`, in poses that no grade uses. In the
/// starting poses it lists every pair that is near, since other colliders might touch there. Meshes that are no farther
/// apart than their `padding` count as touching.
std::vector<FalseContact> sample_false_contacts(const LinkShapes& shapes, std::span<const ClassifiedPair> pairs,
                                                double padding);

}  // namespace hitlab
