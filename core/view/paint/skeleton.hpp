#pragma once

#include "core/asset/rig.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// The bones that move any of a rig's mesh, and those between them, over all else. Controls, which move none, are left
/// out.
void draw_skeleton(Sketch& sketch, const Rig& rig, const ClipTime& at, const Affine& to_world);

}  // namespace hitlab
