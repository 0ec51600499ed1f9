#pragma once

#include "core/trajectory/flight.hpp"

namespace hitlab {

/// Simulates a rigid ball among static colliders, in the steps that the engine of `options.physics` takes with
/// continuous collision detection. The options must be valid. fly() is the function to call.
Flight fly_rigid_ball(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options);

}  // namespace hitlab
