#pragma once

#include "core/dynamics/engine.hpp"
#include "core/fit/compare.hpp"

namespace hitlab {

/// Replaces the query times in a comparison for shots with those of another engine, and updates its advice.
Result<> retime_in(Comparison& comparison, const PhysicsEngine& engine, const Aabb& bounds,
                   Progress* progress = nullptr);

}  // namespace hitlab
