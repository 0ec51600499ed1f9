#pragma once

#include "core/io/engines/robot_export.hpp"
#include "core/io/json.hpp"

// Exports a whole robot, and reports on its fit. See docs/robots.md.

namespace hitlab {

/// Returns the members "links", "ignored_pairs", "pairs" and "self_collision".
Json::Members robot_report(const Robot& robot, const RobotFit& fit);
/// Describes one pose: "links" has each link's pose in the root's frame, and "touching" has the pairs whose colliders
/// touch and that are not ignored.
Json pose_report(const Robot& robot, const RobotFit& fit, const JointValues& values);

}  // namespace hitlab
