#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// Flattens a posed tree into one rigid model, with a group for each drawn node. Detail levels above 0 are left out,
/// and collision meshes are listed separately. Fails if the instances together exceed our limits.
Result<Model> bake(const AssetTree& tree, const TreePose& pose);

}  // namespace hitlab
