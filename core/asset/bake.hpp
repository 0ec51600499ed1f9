#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// A tree as one rigid model, with a group for each node that is drawn. Colliders and coarse levels of detail are left
/// out, and the colliders listed. It fails if the instances add up to more than our limits.
Result<Model> bake(const AssetTree& tree, const TreePose& pose);

}  // namespace hitlab
