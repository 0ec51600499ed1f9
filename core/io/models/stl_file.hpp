#pragma once

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// A binary or text STL, from its bytes. Each named solid of a text is a group. Its normals are not read: they are
/// often wrong, and at best make a smooth part look faceted.
Result<Model> parse_stl(std::string_view bytes, Progress* progress = nullptr);

}  // namespace hitlab
