#pragma once

#include <optional>

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// Reads the default scene from the bytes of a glTF 2 or GLB file. Returns nothing for glTF 1. Buffers and textures are
/// looked for in `folder`; without one, only embedded data is read. Textures are decoded on demand.
Result<std::optional<AssetTree>> parse_gltf(std::string_view bytes, const std::optional<Path>& folder = {},
                                            Progress* progress = nullptr);

}  // namespace hitlab
