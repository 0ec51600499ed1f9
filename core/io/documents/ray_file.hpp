#pragma once

#include <vector>

#include "core/base/result.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab {

/// Rays or linecasts from decoded CSV text, as docs/formats.md describes it. Errors name the line.
Result<std::vector<Ray>> parse_rays(std::string_view text);

}  // namespace hitlab
