#pragma once

#include "core/robot/link_shapes.hpp"
#include "core/robot/sampled_poses.hpp"

namespace hitlab {

/// Returns the links whose colliders cause a false positive between one of `pairs`: a contact in a sampled pose in
/// which the links are farther apart than their gap, or at rest, where a robot must be free to start. `gaps` has one
/// entry for each link. A link may be listed twice.
std::vector<int> bulging_links(const LinkShapes& shapes, std::vector<LinkPair> pairs, std::span<const double> gaps,
                               int poses, Progress* progress = nullptr);

}  // namespace hitlab
