#pragma once

#include <vector>

#include "core/base/result.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab {

/// Parses rays or linecasts from decoded CSV text, as described in docs/formats.md. Errors name the line.
Result<std::vector<Ray>> parse_rays(std::string_view text);
/// Also warns of each unused column, and of units that are not applied.
Result<std::vector<Ray>> parse_rays(std::string_view text, std::vector<std::string>& warnings);

}  // namespace hitlab
