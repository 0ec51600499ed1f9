#pragma once

#include "core/base/progress.hpp"
#include "core/robot/link_shapes.hpp"

// Random poses of a robot, and a loop over them.

namespace hitlab {

/// Returns the same pose for the same `index`. Pose 0 is the rest pose. The others are uniform in the joint limits.
JointValues sampled_pose(const Robot& robot, int index);

/// Returns the poses that a robot starts from: its named ones, and last the rest pose.
std::vector<NamedPose> starting_poses(const Robot& robot);

/// Consecutive sampled poses, few enough for their transforms to fit into the cache.
class PoseBatch {
public:
    static constexpr int max_count = 256;
    /// One value for each pose. Its fixed length lets the compiler vectorise.
    using Row = std::array<float, max_count>;

    PoseBatch(const LinkShapes& shapes, int first, int count);

    [[nodiscard]] int first() const { return first_; }
    [[nodiscard]] int end() const { return first_ + static_cast<int>(places_.size()); }
    [[nodiscard]] std::span<const Affine> places(int pose) const { return places_[pose - first_]; }
    /// Returns the squared distance between the centres of two links' bounding spheres, in each pose.
    [[nodiscard]] Row spacings(const LinkPair& pair) const;
    /// Returns the poses in which those spheres overlap, in order. In no other can the links meet.
    [[nodiscard]] std::vector<int> near_poses(const LinkPair& pair) const;

private:
    int first_;
    std::vector<std::vector<Affine>> places_;
    /// Floats are enough for the spheres, whose radii have a margin for their rounding.
    std::vector<std::array<Row, 3>> centers_;
    std::vector<float> radii_;
};

/// Shows `count` poses from `first` on to each task, in order. The tasks run in parallel. Cancelling ends it early.
void for_each_batch(const LinkShapes& shapes, int first, int count, std::size_t tasks, Progress* progress,
                    const std::function<void(std::size_t task, const PoseBatch& batch)>& visit);

}  // namespace hitlab
