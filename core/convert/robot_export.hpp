#pragma once

#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/robot/robot_fit.hpp"

// The way out for a whole robot. See docs/robots.md.

namespace hitlab {

enum class RobotFormat : std::uint8_t { urdf, mjcf, spheres };

/// As options spell them, in the order of RobotFormat.
inline constexpr std::array<std::string_view, 3> robot_format_names{"urdf", "mjcf", "spheres"};

/// What a file's extension stands for: MJCF for .xml and .mjcf, spheres for .yml and .yaml, and else URDF.
RobotFormat robot_format_of(const Path& path);

struct RobotOutput {
    Path path;
    RobotFormat format = RobotFormat::urdf;
    /// An SRDF to write, or to bring up to date. If it is empty, one goes beside a URDF unless that place is taken.
    Path srdf;
    /// In a URDF too, an inertia that no solid can have becomes the nearest that one can. In MJCF it always does.
    bool fixes_inertia = false;
};

/// Whether the output would replace the robot or one of its files. Call it to fail before long work.
Result<> check_robot_output(const Robot& robot, const RobotOutput& output);

/// Writes all of its files or none, and returns the notes.
Result<std::vector<std::string>> export_robot(const Robot& robot, const RobotFit& fit, const RobotOutput& output);

/// "links", "ignored_pairs", "pairs" and "self_collision".
Json::Members robot_report(const Robot& robot, const RobotFit& fit);
/// Of one pose: "links", each with its place in the root's frame, and "touching", the pairs whose colliders do and
/// that are not ignored.
Json pose_report(const Robot& robot, const RobotFit& fit, const JointValues& values);

}  // namespace hitlab
