#pragma once

#include <string_view>

namespace hitlab {

/// A file of shaders/, embedded at build time.
std::string_view shader_source(std::string_view name);

}  // namespace hitlab
