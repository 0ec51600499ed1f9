#pragma once

#include "app/ui/theme.hpp"

// What a control tells of itself, to the user and to programs that drive the window.

namespace hitlab::ui {

/// For the last item, after the mouse has rested on it.
void tooltip(std::string_view tip);
/// Names the last item, for programs that drive the window.
void expose(std::string_view name);
/// Both of these. It passes `changed` on.
bool finish_control(const char* label, std::string_view tip, bool changed);

}  // namespace hitlab::ui
