#pragma once

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Parses the bytes of a binary or text STL. Each named solid of a text file is a group. Normals are ignored: they are
/// often wrong, and at best make a smooth part look faceted.
Result<Model> parse_stl(std::string_view bytes, Progress* progress = nullptr);

}  // namespace hitlab
