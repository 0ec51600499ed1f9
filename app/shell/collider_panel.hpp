#pragma once

#include "app/document/fitter.hpp"
#include "app/tools/tool.hpp"

namespace hitlab {

/// Swaps the colliders of objects, and chooses how colliders are drawn.
void draw_collider_panel(Context& context, Fitter& fitter, ColliderStyle& style);

}  // namespace hitlab
