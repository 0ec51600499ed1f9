#pragma once

#include <string_view>

#include "core/base/result.hpp"

// The readers now do this themselves. These fail only for a file that they find cut off.

namespace hitlab {

Result<> check_whole_stl(std::string_view bytes);
Result<> check_whole_ply(std::string_view bytes);

}  // namespace hitlab
