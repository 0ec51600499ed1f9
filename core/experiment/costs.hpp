#pragma once

#include "core/dynamics/engine.hpp"
#include "core/fit/compare.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {

/// Replaces the query times in a comparison for shots with those of another engine, and updates its advice.
Result<> retime_in(Comparison& comparison, const PhysicsEngine& engine, const Aabb& bounds,
                   Progress* progress = nullptr);

/// The single-core cost and the accuracy of one method of hit detection for a crowd.
struct CrowdCost {
    const char* name;
    /// The time to update all members for one frame.
    double frame_seconds = 0;
    double shot_seconds = 0;
    double agreement = 0;
};

/// Returns the costs of hitboxes, of one upright capsule each, and of the skinned meshes. All members must share one
/// model and one collider, and `physique` must belong to that model.
Result<std::array<CrowdCost, 3>> crowd_costs(const Physique& physique, std::span<const Object> members,
                                             Progress* progress = nullptr);

/// Returns rays from all around `bounds`, aimed at random points inside.
std::vector<Ray> shots_into(const Aabb& bounds, std::size_t count);

}  // namespace hitlab
