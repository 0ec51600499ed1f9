#pragma once

#include "core/io/files.hpp"
#include "core/robot/robot_fit.hpp"

namespace hitlab {

enum class RobotFormat : std::uint8_t { urdf, mjcf, spheres };

/// The names that options use, in the order of RobotFormat.
inline constexpr std::array<std::string_view, 3> robot_format_names{"urdf", "mjcf", "spheres"};

/// Returns the format of an output. It fails if hitlab does not write that extension, or not for the format that was
/// asked for. A name without an extension, such as that of a stream, takes any format, and by default URDF.
Result<RobotFormat> robot_format_of(const Path& path, std::optional<RobotFormat> asked = {});

struct RobotOutput {
    Path path;
    RobotFormat format = RobotFormat::urdf;
    /// An SRDF to write or update. If it is empty, one is written beside a URDF, unless the user has a file there.
    Path srdf;
    /// Replaces each physically invalid inertia in a URDF by the nearest valid one. MJCF always gets valid ones.
    bool fixes_inertia = false;
};

/// Fails if the output cannot be written, or would replace one of the robot's files. Call it before long work.
Result<> check_robot_output(const Robot& robot, const RobotOutput& output);

/// Writes all of the export's files or none, and returns notes for the user.
Result<std::vector<std::string>> export_robot(const Robot& robot, const RobotFit& fit, const RobotOutput& output);

}  // namespace hitlab
