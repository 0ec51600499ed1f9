#pragma once

#include "core/asset/rig.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// Draws, on top of everything, the bones that have skin weights and those between them. Control bones are left out.
void draw_skeleton(Sketch& sketch, const Rig& rig, const ClipTime& at, const Affine& to_world);

}  // namespace hitlab
