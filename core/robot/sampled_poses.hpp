#pragma once

#include "core/base/progress.hpp"
#include "core/robot/robot.hpp"

namespace hitlab {

inline constexpr int default_robot_poses = 10'000;

/// The same for the same `index`. Pose 0 is the one at rest, and all others are drawn evenly within the joints' ranges.
JointValues sampled_pose(const Robot& robot, int index);

using PoseVisitor = std::function<void(std::size_t task, int pose, std::span<const Affine> places)>;

/// Shows each of some tasks the first `poses` of those, in order. The tasks run side by side. Cancelling ends it early.
void for_each_pose(const Robot& robot, int poses, std::size_t tasks, Progress* progress, const PoseVisitor& visit);

}  // namespace hitlab
