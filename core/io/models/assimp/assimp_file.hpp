#pragma once

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

namespace hitlab {

enum class AssimpFormat : std::uint8_t { fbx, dae, gltf_1 };

/// Reads the bytes of the file at `path`. Textures are decoded on demand.
Result<AssetTree> parse_with_assimp(AssimpFormat format, std::string bytes, const Path& path, Progress* progress);

}  // namespace hitlab
