#pragma once

#include <optional>

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Parses OBJ text that has passed transcode_text(). Materials and textures are looked for in `folder`, if one is
/// given.
Result<Model> parse_obj(std::string_view text, const std::optional<Path>& folder = {}, Progress* progress = nullptr,
                        Textures textures = Textures::loaded);

}  // namespace hitlab
