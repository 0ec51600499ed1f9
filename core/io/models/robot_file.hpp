#pragma once

#include "core/base/progress.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/robot/robot.hpp"

namespace hitlab {

/// Every pair of links is tried for self-collision, so their number has a limit of its own.
inline constexpr int max_robot_links = 1000;
/// Further group states and keyframes are not read.
inline constexpr int max_named_poses = 64;

inline constexpr std::string_view xacro_advice =
    "this is xacro that has not been expanded; install xacro, or make a URDF of it where that is, with: xacro "
    "robot.xacro -o robot.urdf";

/// Reads a URDF, a xacro or an MJCF from its bytes, with the files that it names. Those are looked for relative to
/// `path`.
Result<Robot> parse_robot(std::string_view bytes, const Path& path, const RobotImport& import = {},
                          Progress* progress = nullptr);

/// Does the same for a file. Errors name it.
Result<Robot> read_robot(const Path& path, const RobotImport& import = {}, Progress* progress = nullptr);

}  // namespace hitlab
