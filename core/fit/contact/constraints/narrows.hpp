#pragma once

#include "core/walk/reach.hpp"

namespace hitlab::contact {

/// Finds the doors, gates and tunnels that a collider could close by bulging `gap`. Returns for each the positions of
/// the player's feet along its middle, from where there is more room on one side to where there is on the other.
std::vector<std::vector<Vec3>> find_narrow_ways(const CharacterController& walker, const Reach& reach,
                                                const Mat3& frame, double gap);

/// Returns the room to keep free for a player who stands at `feet`: its body above the ankles, and a margin if the
/// world has one to spare.
std::optional<Capsule> clearance_at(const CharacterController& walker, const Vec3& feet);

}  // namespace hitlab::contact
