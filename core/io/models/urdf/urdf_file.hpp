#pragma once

#include "core/base/progress.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/robot/robot.hpp"

namespace hitlab {

/// Every pair of links is tried for self-collision, so their number has a limit of its own.
inline constexpr int max_robot_links = 1000;

inline constexpr std::string_view xacro_advice =
    "this is xacro that has not been expanded; make a URDF of it first, as with: xacro robot.xacro -o robot.urdf";

/// Reads a URDF from its bytes, with the meshes that it names. Those are looked for relative to `path`.
Result<Robot> parse_urdf(std::string_view bytes, const Path& path, const PackageFolders& packages = {},
                         Progress* progress = nullptr);

/// Reads a file in any robot format. One with another extension is taken for a URDF. Errors name the file.
Result<Robot> read_robot(const Path& path, const PackageFolders& packages = {}, Progress* progress = nullptr);

}  // namespace hitlab
