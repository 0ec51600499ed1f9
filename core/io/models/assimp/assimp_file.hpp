#pragma once

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// An FBX, a DAE or a glTF 1, by the extension of `path`. `bytes` are the file's. Textures are left to be decoded on
/// demand.
Result<AssetTree> parse_with_assimp(std::string bytes, const Path& path, Progress* progress);

}  // namespace hitlab
