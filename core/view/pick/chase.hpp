#pragma once

#include "core/scene/camera.hpp"
#include "core/walk/check.hpp"

// Camera placement for following the player or showing a finding. The camera avoids occlusion by `surfaces`.

namespace hitlab {

/// Returns the camera with its direction kept, `away` behind `target` or as far as there is room.
Camera behind(const Camera& camera, const World& surfaces, const Vec3& target, double away, double clearance);

/// Returns a camera that shows a finding from the side that it was seen from, or a nearby side with more room.
Camera view_of(const LevelFinding& finding, const PlayerCapsule& player, const World& surfaces, const Camera& camera);

/// Returns the horizontal direction for steering keys, where X is to the camera's right and Y is away from it.
Vec3 heading_for(const Camera& camera, const Vec2& keys);

}  // namespace hitlab
