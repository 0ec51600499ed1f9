#pragma once

#include "app/ui/widgets.hpp"

// Controls for a positive length in metres, for settings whose change starts slow work.

namespace hitlab::ui {

/// Draws a field that shows a suitable unit, or `blank` for 0, and accepts "5 mm" or "0.2in". A bare number keeps the
/// unit shown. Returns true once typing has ended with another length.
bool length_field(const char* id, double& metres, const char* blank);

struct Slid {
    bool moved = false;
    bool released = false;
};

/// Draws a slim logarithmic slider across the row. It rounds lengths to two digits.
Slid length_slider(const char* id, double& metres, Range range);

}  // namespace hitlab::ui
