#pragma once

#include "core/view/paint/sketch.hpp"
#include "core/walk/level_check.hpp"

// How a level's findings look, in the viewport and in a report.

namespace hitlab {

Color color_of(Severity severity);

/// Marks the spots of a finding. A selected one also gets its witness.
void draw_finding(Sketch& sketch, const LevelFinding& finding, const PlayerCapsule& player, Color color,
                  bool is_selected);

/// Paints a finding and its witness in the level. The picture is made by casting rays, so it needs no GL.
Image paint_finding(const LevelFinding& finding, const LevelCheck& check, const View& view);

}  // namespace hitlab
