#pragma once

#include <vector>

#include "core/base/result.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab {

/// Rays or linecasts from decoded CSV text, as docs/formats.md describes it. Errors name the line.
Result<std::vector<Ray>> parse_rays(std::string_view text);
/// The same, with a warning for each column that is not used, and for a unit that is not applied.
Result<std::vector<Ray>> parse_rays(std::string_view text, std::vector<std::string>& warnings);

}  // namespace hitlab
