#pragma once

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// Reads a Godot scene through the user's Godot. Its bodies become nodes that are named by their paths, each with the
/// meshes that belong to it. The side files are all that it was read from, and all that were looked for in vain.
Result<AssetTree> read_godot_scene(const Path& path, Progress* progress);

}  // namespace hitlab
