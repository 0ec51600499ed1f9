#pragma once

#include "app/shell/commands.hpp"
#include "app/shell/viewport.hpp"

// The ways to look at the scene: the View menu, and the bar above the viewport that has the most used of them.

namespace hitlab {

std::vector<Action> view_actions(Context& context, Settings& settings, Viewport& viewport);

/// Returns the height that the bar needs, in ImGui's units. In a narrow window it has more than one row.
float draw_view_bar(Context& context, Settings& settings);

}  // namespace hitlab
