#pragma once

#include "core/asset/rig.hpp"
#include "core/fit/handwork.hpp"

// What a user does to hitboxes while their character stands in any pose. Each gives the part as it lies at rest.

namespace hitlab {

/// A new part that is to lie at `posed`. It goes onto the bone that moves the skin nearest to it, and takes its name.
Part hitbox_at(const Rig& rig, const ClipTime& at, const Shape& posed);

/// On another bone, or on none, without moving in this pose. A name that was its bone's follows.
Part on_other_bone(const Rig& rig, const ClipTime& at, Part part, const std::string& bone);

/// Its mirror image across the middle of the skeleton, on the bone that is there.
Part mirrored_hitbox(const Rig& rig, const Part& part, int axis);

}  // namespace hitlab
