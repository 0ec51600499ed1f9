#pragma once

#include "core/ops/options.hpp"
#include "core/robot/link_rules.hpp"

// A robot's fit settings as options, and as a small file that can be kept beside the robot. See docs/robots.md.

namespace hitlab::ops {

/// Adds the options that set `settings`.
void declare_robot_settings(Options& table, RobotFitOptions& settings);

/// Errors name the file and the field. Fields that are not known add to `warnings`.
Result<RobotFitOptions> read_robot_settings(const Path& path, std::vector<std::string>& warnings);
std::string robot_settings_text(const RobotFitOptions& settings);

/// Returns the settings of a file with all that `given` sets on top of them.
RobotFitOptions overridden(RobotFitOptions stored, const RobotFitOptions& given);

}  // namespace hitlab::ops
