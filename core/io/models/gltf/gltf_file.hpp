#pragma once

#include <optional>

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// The default scene of a glTF 2 or GLB file, from its bytes; nothing if it is a glTF 1. Its buffers and textures are
/// looked for in `folder`; without one, only those within it are read. Textures are left to be decoded on demand.
Result<std::optional<AssetTree>> parse_gltf(std::string_view bytes, const std::optional<Path>& folder = {},
                                            Progress* progress = nullptr);

}  // namespace hitlab
