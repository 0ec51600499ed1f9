#pragma once

#include "core/robot/robot.hpp"

namespace hitlab {

/// Returns each link's visuals without the triangles that stay hidden inside a neighbour in every pose, as the end of a
/// shin does in its foot. Only a link that `is_solid` hides anything, or gets a surface. Where a shin's surface lies on
/// that of its foot, the foot gets both.
std::vector<Mesh> exposed_surfaces(const Robot& robot, const std::vector<bool>& is_solid);

}  // namespace hitlab
