#pragma once

#include "core/fit/hitboxes/proof.hpp"
#include "core/scene/crowd.hpp"

namespace hitlab {

/// What one way to make a crowd hittable costs a game on one core, and how right it is.
struct CrowdCost {
    const char* name;
    /// To bring all members up to date, in each frame.
    double frame_seconds = 0;
    double shot_seconds = 0;
    double agreement = 0;
};

/// For their hitboxes, for one upright capsule each, and for their skinned triangles. The members must have one model
/// and one collider, and `physique` be of that model.
Result<std::array<CrowdCost, 3>> crowd_costs(const Physique& physique, std::span<const Object> members,
                                             Progress* progress = nullptr);

/// From all round some bounds, through points within them.
std::vector<Ray> shots_into(const Aabb& bounds, std::size_t count);

}  // namespace hitlab
