#pragma once

#include "core/scene/camera.hpp"
#include "core/walk/check.hpp"

// Where a camera goes to show a player, or what it found. `surfaces` is what must not come between.

namespace hitlab {

Vec3 eyes_of(const PlayerCapsule& player, const Vec3& feet);

/// Keeps a camera's direction, and puts it `away` behind `target`, or as far as there is room.
Camera behind(const Camera& camera, const World& surfaces, const Vec3& target, double away, double clearance);

/// From the side that it was seen from, or a nearby one that has more room.
Camera view_of(const LevelFinding& finding, const PlayerCapsule& player, const World& surfaces, const Camera& camera);

/// The level direction for steering keys: X is to the camera's right, and Y away from it.
Vec3 heading_for(const Camera& camera, const Vec2& keys);

}  // namespace hitlab
