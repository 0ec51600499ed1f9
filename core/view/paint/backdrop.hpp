#pragma once

#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// The power of ten that suits a view as its grid's spacing.
double grid_spacing(const View& view);

void draw_sky(DrawList& list);
/// A level grid that fades with distance. Every tenth line is stronger, and the X and Z axes have their colours.
void draw_grid(Sketch& sketch, double height);
/// The world's axes, in the lower left corner.
void draw_axis_widget(Sketch& sketch);

}  // namespace hitlab
