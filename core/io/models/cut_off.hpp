#pragma once

#include <string_view>

#include "core/base/result.hpp"

// Assimp reads many an STL or PLY file that stops short as if it were whole. These check that one ends where it should.
// What they cannot make sense of is left for Assimp to judge.

namespace hitlab {

Result<> check_whole_stl(std::string_view bytes);
Result<> check_whole_ply(std::string_view bytes);

}  // namespace hitlab
