#pragma once

#include <optional>

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// A binary or text PLY of polygons or triangle strips, from its bytes. Its texture is looked for in `folder`, and is
/// left to be decoded on demand; without a folder, it is not looked for.
Result<Model> parse_ply(std::string_view bytes, const std::optional<Path>& folder = {}, Progress* progress = nullptr);

}  // namespace hitlab
