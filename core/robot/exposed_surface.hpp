#pragma once

#include "core/robot/robot.hpp"

namespace hitlab {

/// Returns each link's visuals without the triangles that stay hidden inside a neighbour in every pose, as the end of a
/// shin does in its foot. Only a link that `is_solid` hides anything, or gets a surface. Where a shin's surface lies on
/// that of its foot, the foot gets both.
std::vector<Mesh> exposed_surfaces(const Robot& robot, const std::vector<bool>& is_solid);

/// Removes the specks from a surface, and returns the points of each. A speck is a tiny loose bit that lies more than
/// `reach` beyond the hull of the rest, so that one part around both would have a spike.
std::vector<std::vector<Vec3>> take_specks(Mesh& surface, double reach);

}  // namespace hitlab
