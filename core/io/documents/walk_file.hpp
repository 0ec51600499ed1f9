#pragma once

#include "core/io/json.hpp"
#include "core/walk/player.hpp"

namespace hitlab {

/// Errors are left in the document.
WalkSetup read_walk(const JsonView& source);
Json walk_json(const WalkSetup& setup);

}  // namespace hitlab
