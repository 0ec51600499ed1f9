#pragma once

#include <string_view>

namespace hitlab {

/// Returns a file of shaders/, which is embedded at build time.
std::string_view shader_source(std::string_view name);

}  // namespace hitlab
