#pragma once

#include "app/ui/theme.hpp"

// Tooltips, and the names by which programs that drive the window find its controls.

namespace hitlab::ui {

/// Shows a tooltip for the last item, once the mouse has rested on it.
void tooltip(std::string_view tip);
/// Names the last item, for programs that drive the window.
void expose(std::string_view name);
/// Calls expose() and tooltip(), and returns `changed`.
bool finish_control(const char* label, std::string_view tip, bool changed);

}  // namespace hitlab::ui
