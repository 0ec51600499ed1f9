#pragma once

#include "core/robot/link_shapes.hpp"
#include "core/robot/sampled_poses.hpp"

namespace hitlab {

/// The links whose colliders are to blame where those of one of `pairs` touch though they should not: in a sampled pose
/// in which the two are farther apart than their gap, or at rest, where a robot must be free to start. `gaps` has one
/// for each link. A link may be listed twice.
std::vector<int> bulging_links(const LinkShapes& shapes, std::vector<LinkPair> pairs, std::span<const double> gaps,
                               int poses, Progress* progress = nullptr);

}  // namespace hitlab
