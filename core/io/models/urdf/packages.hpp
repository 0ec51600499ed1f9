#pragma once

#include <map>
#include <optional>

#include "core/io/files.hpp"

// Resolves the file names in a URDF.

namespace hitlab {

/// The folders of ROS packages, by their names.
using PackageFolders = std::map<std::string, Path>;

/// How a robot's file is read.
struct RobotImport {
    PackageFolders packages;
    /// For a xacro: each is NAME:=VALUE.
    std::vector<std::string> xacro_arguments;
    /// Whether a URDF's glTF meshes are taken as they are, and not turned from Y up to Z up as in RViz and Drake. If
    /// it is not set, they are turned unless the links' collision geometry shows that to be wrong.
    std::optional<bool> is_gltf_z_up;
    /// An SRDF whose named poses are read. Without it, one beside the robot's file is looked for.
    Path srdf;
};

struct FoundFile {
    Path path;
    /// Both are empty unless the file was named through a package.
    std::string package;
    Path package_folder;
};

/// The error of find_robot_file() has these words unless it is the package that was not found.
inline constexpr std::string_view missing_file_cause = "the file is missing";

/// Finds the file that `name` means in a URDF in `folder`: a path, or a URI with file://, package:// or model://. A
/// package is looked for among `given`, then in and beside each folder from there up, and then through
/// ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
Result<FoundFile> find_robot_file(std::string_view name, const Path& folder, const PackageFolders& given = {});

/// Returns the name in a ROS package's manifest, or else the name of its folder.
std::string ros_package_name(const Path& package);

}  // namespace hitlab
