#pragma once

#include "core/robot/robot.hpp"

// What the readers of URDF and MJCF share.

namespace hitlab {

/// A round visual's triangles then lie within 0.12% of its radius.
inline constexpr int visual_segments = 64;
/// The colour of a visual that has no material.
inline constexpr Color plain_link_color = rgb(0xc9c2b6);

/// Gives a link's node a mesh, which it shares with any link that has the same. Its runs index the tree's materials.
void show_on_link(Robot& robot, int link, Model model);

/// Gives a link its own collision geometry, unless there are no parts.
void set_link_collision(Robot& robot, int link, std::vector<Part> parts);

}  // namespace hitlab
