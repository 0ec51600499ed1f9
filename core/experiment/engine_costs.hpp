#pragma once

#include "core/dynamics/engine.hpp"
#include "core/fit/compare.hpp"

namespace hitlab {

/// Gives a comparison for shots the costs of another engine's queries, and the advice that follows from those.
Result<> retime_in(Comparison& comparison, const PhysicsEngine& engine, const Aabb& bounds,
                   Progress* progress = nullptr);

}  // namespace hitlab
