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
    PoseBatch(const LinkShapes& shapes, int first, int count);

    [[nodiscard]] int first() const { return first_; }
    [[nodiscard]] int end() const { return first_ + static_cast<int>(places_.size()); }
    [[nodiscard]] std::span<const Affine> places(int pose) const { return places_[pose - first_]; }
    /// Returns the squared distance between the bounding spheres' centres, over that at which they touch. The links can
    /// meet only if it is at most 1.
    [[nodiscard]] double spacing(const LinkPair& pair, int pose) const {
        const Sphere &a = ball(pair.first, pose), &b = ball(pair.second, pose);
        return length_squared(a.center - b.center) / square(a.radius + b.radius);
    }

private:
    [[nodiscard]] const Sphere& ball(int link, int pose) const {
        return balls_[link * places_.size() + (pose - first_)];
    }

    int first_;
    std::vector<std::vector<Affine>> places_;
    std::vector<Sphere> balls_;
};

/// Shows `count` poses from `first` on to each task, in order. The tasks run in parallel. Cancelling ends it early.
void for_each_batch(const LinkShapes& shapes, int first, int count, std::size_t tasks, Progress* progress,
                    const std::function<void(std::size_t task, const PoseBatch& batch)>& visit);

}  // namespace hitlab
