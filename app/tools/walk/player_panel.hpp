#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// Draws the sections in which the scene's player and the region of the check are edited. Returns true after an edit.
bool player_panel(Context& context);

}  // namespace hitlab
