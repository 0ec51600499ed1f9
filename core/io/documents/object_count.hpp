#pragma once

#include <string_view>

namespace hitlab {

/// How many objects the text of a scene lists, at all levels. It takes a small share of the time that parsing it does,
/// and no memory. For text that is not JSON it is a guess.
std::size_t count_listed_objects(std::string_view text);

}  // namespace hitlab
