#pragma once

#include "core/asset/rig.hpp"

// Parts belong to their bones. A part's shape is given in the rest pose, so wherever it may meet another export of its
// model, it takes along where its bone was. Both functions return `collider` itself if nothing changes. It may be null,
// as may the rig.

namespace hitlab {

/// Records each part's bone in the rest pose of `rig`. A part whose bone the rig lacks keeps its record.
ColliderPtr with_bone_rests(const ColliderPtr& collider, const Rig* rig);

/// Moves each part from where its bone was recorded to where `rig` has it. A part without a record stays.
ColliderPtr moved_with_bones(const ColliderPtr& collider, const Rig* rig);

}  // namespace hitlab
