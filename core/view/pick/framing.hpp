#pragma once

#include "core/scene/stage.hpp"

namespace hitlab {

/// Returns the bounds of what matters in a scene: all that is shown, without a ground, a sea, a sky or a stray object
/// that would make the rest a speck.
Aabb main_bounds(const Stage& stage);

/// Returns the camera that a scene without one opens with. It looks down more steeply on a level than on a prop.
Camera opening_camera(const Stage& stage, double aspect);

/// Returns a height at which a cut takes the roofs off the rooms within `box`, and leaves their floors. If nothing has
/// a roof, it is the middle of the box.
double roof_cut_height(const World& surfaces, const Aabb& box);

}  // namespace hitlab
