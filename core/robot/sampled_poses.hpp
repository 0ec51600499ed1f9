#pragma once

#include "core/base/progress.hpp"
#include "core/robot/robot.hpp"

namespace hitlab {

inline constexpr int default_robot_poses = 10'000;

/// Returns the same pose for the same `index`. Pose 0 is the rest pose. The others are uniform in the joint limits.
JointValues sampled_pose(const Robot& robot, int index);

using PoseVisitor = std::function<void(std::size_t task, int pose, std::span<const Affine> places)>;

/// Visits the first `poses` poses in order, for each task. The tasks run in parallel. Cancelling ends it early.
void for_each_pose(const Robot& robot, int poses, std::size_t tasks, Progress* progress, const PoseVisitor& visit);

}  // namespace hitlab
