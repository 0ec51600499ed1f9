#pragma once

#include "core/dynamics/engine.hpp"

namespace hitlab {

/// Returns randomly rotated copies of a collider, in layers above a bin that keeps them in a pile. They are scaled so
/// that `bounds` has a diagonal of one metre, which suits an engine's defaults. Equal `bounds` give the same bin and
/// positions, so the piles of different colliders for one model are comparable.
std::vector<Body> pile_of(const ColliderPtr& collider, const Aabb& bounds, int copies);

}  // namespace hitlab
