#pragma once

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// An FBX, glTF, STL or PLY file, with its nodes' transforms and its own unit and axes applied. Each node that has a
/// mesh becomes a group.
Result<Model> read_with_assimp(const Path& path, Progress* progress);

}  // namespace hitlab
