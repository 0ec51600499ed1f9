#pragma once

#include "core/fit/common/symmetry.hpp"
#include "core/fit/search/part.hpp"

namespace hitlab::search {

using hitlab::find_mirror;

/// Makes a part its own mirror image.
void center_on(SearchPart& part, const Plane& mirror);

/// Keeps the parts on one side and adds their mirror images. Parts that straddle the plane are centred on it.
std::vector<SearchPart> pair_up(std::span<const SearchPart> parts, const Plane& mirror, int max_parts);

/// Makes parts that were paired up exactly symmetric again.
void restore_symmetry(std::span<SearchPart> parts, const Plane& mirror);

}  // namespace hitlab::search
