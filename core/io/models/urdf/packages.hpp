#pragma once

#include <map>
#include <optional>

#include "core/io/files.hpp"

// How the name of a mesh in a URDF leads to a file.

namespace hitlab {

/// The folders of ROS packages, by their names.
using PackageFolders = std::map<std::string, Path>;

struct FoundFile {
    Path path;
    /// Both are empty unless its name is that of a package's file.
    std::string package;
    Path package_folder;
};

/// Finds the file that `name` means in a URDF in `folder`: a path, or a URI with file://, package:// or model://. A
/// package is looked for among `given`, then in and beside each folder from there up, and then through
/// ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
Result<FoundFile> find_robot_file(std::string_view name, const Path& folder, const PackageFolders& given = {});

/// The name that a ROS package gives itself, or else that of its folder.
std::string ros_package_name(const Path& package);

}  // namespace hitlab
