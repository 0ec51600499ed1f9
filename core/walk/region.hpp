#pragma once

#include "core/walk/reach.hpp"

// Where to check a level, and where to start, if its user has not said.

namespace hitlab {

/// Returns the part of a level that has things in it, or Reach::everywhere for a level that is quick to walk as a
/// whole. It is empty if a vast level has only bare ground.
Aabb built_up_region(const CharacterController& controller);

/// Returns whether a region has more cells than a check should visit unasked.
bool is_vast(const Aabb& region, const PlayerCapsule& player);

/// Returns the built-up region with room round the start. Of a vast one, it returns the part that is nearest.
Aabb default_region(const CharacterController& controller, const Vec3& start);

struct MainFloor {
    CharacterPose stance;
    double area = 0;  ///< A rough estimate.
};

/// Returns the largest floor in a region that is not a roof, with a stance on it that is close to `near`.
std::optional<MainFloor> find_main_floor(const CharacterController& controller, const Aabb& region,
                                         const std::optional<Vec3>& near = std::nullopt);

}  // namespace hitlab
