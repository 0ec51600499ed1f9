#pragma once

#include <optional>

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Parses the bytes of a binary or text PLY of polygons or triangle strips. Its texture is looked for in `folder`, if
/// one is given, and is decoded on demand.
Result<Model> parse_ply(std::string_view bytes, const std::optional<Path>& folder = {}, Progress* progress = nullptr);

}  // namespace hitlab
