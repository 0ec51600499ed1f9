#pragma once

#include "core/dynamics/engine.hpp"

namespace hitlab {

/// Copies of a collider, turned at random, in layers over a bin that keeps them in a heap. All is scaled so that
/// `bounds` have a diagonal of a metre, which suits an engine's defaults. The same `bounds` give the same bin and the
/// same places, so the piles of several colliders for one model can be compared.
std::vector<Body> pile_of(const ColliderPtr& collider, const Aabb& bounds, int copies);

}  // namespace hitlab
