#pragma once

#include "app/ui/widgets.hpp"

// Controls for a length above 0, in metres, where a change sets off work that takes a while.

namespace hitlab::ui {

/// It shows the handiest unit, or `blank` for 0, and takes "5 mm" or "0.2in". A bare number keeps the unit shown. True
/// once typing has ended with another length.
bool length_field(const char* id, double& metres, const char* blank);

struct Slid {
    bool moved = false;
    bool released = false;
};

/// A slim slider across the row, on which equal steps are equal factors. It gives round lengths.
Slid length_slider(const char* id, double& metres, Range range);

}  // namespace hitlab::ui
