#pragma once

#include "core/view/paint/sketch.hpp"

namespace hitlab {

struct BodyJoint;

/// Draws a joint's limits as a fan or a cone that reaches `size` from its pivot, and a needle for where the limb is.
void draw_joint_limits(Sketch& sketch, const BodyJoint& joint, double size);

}  // namespace hitlab
