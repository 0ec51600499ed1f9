#pragma once

#include "core/io/files.hpp"
#include "core/robot/robot_fit.hpp"

namespace hitlab {

enum class RobotFormat : std::uint8_t { urdf, mjcf, spheres, xrdf, usd };

/// The names that options use, in the order of RobotFormat.
inline constexpr std::array<std::string_view, 5> robot_format_names{"urdf", "mjcf", "spheres", "xrdf", "usd"};

inline bool takes_only_spheres(RobotFormat format) {
    return format == RobotFormat::spheres || format == RobotFormat::xrdf;
}

/// URDF is written only by editing one, and cuRobo needs one beside its spheres.
inline bool can_be_written_as(const Robot& robot, RobotFormat format) {
    return !robot.source.is_mjcf || format == RobotFormat::mjcf || format == RobotFormat::usd;
}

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
    /// Whether the base floats, and starts on the ground. For cuRobo, it says that the base stands on no table.
    bool has_free_base = false;
    /// For cuRobo: the link to plan for. If it is empty, the one at the end of the longest chain is taken.
    std::string tool_frame;
};

/// Fails if the output cannot be written, or would replace one of the robot's files. Call it before long work.
Result<> check_robot_output(const Robot& robot, const RobotOutput& output);

/// Writes all of the export's files or none, and returns notes for the user.
Result<std::vector<std::string>> export_robot(const Robot& robot, const RobotFit& fit, const RobotOutput& output);

}  // namespace hitlab
