#pragma once

#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// Returns the grid spacing for a view, which is a power of ten.
double grid_spacing(const View& view);

void draw_sky(DrawList& list);
/// Draws a horizontal grid that fades with distance. Every tenth line is stronger, and the X and Z axes have their
/// colours.
void draw_grid(Sketch& sketch, double height);
/// Draws the world's axes in the lower left corner.
void draw_axis_widget(Sketch& sketch);

}  // namespace hitlab
