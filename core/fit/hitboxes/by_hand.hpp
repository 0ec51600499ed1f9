#pragma once

#include "core/asset/rig.hpp"
#include "core/fit/handwork.hpp"

// Manual edits to hitboxes while the character is in any pose. Each function returns the part in the rest pose.

namespace hitlab {

/// Returns a new part that lies at `posed`. It is attached to, and named after, the bone that moves the nearest skin.
Part hitbox_at(const Rig& rig, const ClipTime& at, const Shape& posed);

/// Attaches a part to another bone, or to none, without moving it in this pose. A part named after its bone is renamed.
Part on_other_bone(const Rig& rig, const ClipTime& at, Part part, const std::string& bone);

/// Mirrors a part across the middle of the skeleton, and attaches it to the bone on that side.
Part mirrored_hitbox(const Rig& rig, const Part& part, int axis);

}  // namespace hitlab
