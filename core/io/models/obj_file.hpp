#pragma once

#include <optional>

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// A model from decoded OBJ text. Its materials and textures are looked for in `folder`; without one, they are not.
Result<Model> parse_obj(std::string_view text, const std::optional<Path>& folder = {}, Progress* progress = nullptr,
                        Textures textures = Textures::loaded);

}  // namespace hitlab
