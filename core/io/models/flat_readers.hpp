#pragma once

#include <optional>

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

// The readers of the formats that have no nodes.

namespace hitlab {

/// Parses OBJ text that has passed transcode_text(). Materials and textures are looked for in `folder`, if one is
/// given.
Result<Model> parse_obj(std::string_view text, const std::optional<Path>& folder = {}, Progress* progress = nullptr,
                        Textures textures = Textures::loaded);

/// Parses the bytes of a binary or text STL. Each named solid of a text file is a group. Normals are ignored: they are
/// often wrong, and at best make a smooth part look faceted.
Result<Model> parse_stl(std::string_view bytes, Progress* progress = nullptr);

/// Parses the bytes of a binary or text PLY of polygons or triangle strips. Its texture is looked for in `folder`, if
/// one is given, and is decoded on demand.
Result<Model> parse_ply(std::string_view bytes, const std::optional<Path>& folder = {}, Progress* progress = nullptr);

}  // namespace hitlab
