#pragma once

#include <string_view>

namespace hitlab {

/// Counts the objects at all levels of a scene's text, much faster than parsing and without allocating. For invalid
/// JSON the result is a guess.
std::size_t count_listed_objects(std::string_view text);

}  // namespace hitlab
