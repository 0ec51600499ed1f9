#pragma once

#include "core/asset/rig.hpp"
#include "core/scene/scene.hpp"

// Objects that play a clip.

namespace hitlab {

/// Null unless it has a model with a skin or clips.
const Rig* rig_of(const Object& object);

/// A time within a clip of this length that plays round and round. Its very end is still its last frame.
inline double looped(double seconds, double length) {
    if (seconds >= 0 && seconds <= length) return seconds;
    return length > 0 ? seconds - length * std::floor(seconds / length) : 0;
}

/// Where an object's clip, which loops, has got to at a time. At rest if it has none, or one that its model lacks.
ClipTime clip_time(const Object& object, double time = 0);

// In the object's own coordinates, at time 0. Null if it has none.

ColliderPtr posed_surface(const Object& object);
/// The model's own mesh is skinned, and parts on bones move with them. All else stays.
ColliderPtr posed_collider(const Object& object);

/// Whether its model has the clip that it plays.
Result<> check_clip(const Object& object);
/// Whether its model has the bones that its collider's parts are on.
Result<> check_bones(const Object& object);
/// What those two find, and what comes of it, for the user.
std::vector<std::string> rig_warnings(const Object& object);

/// An object in a pose of its clip, as a Stage shows it. All is in the coordinates of its model.
struct Figure {
    ClipTime at;
    /// The places of its rig's anchors.
    std::vector<Affine> skin;
    /// Round the skinned model.
    Aabb bounds;
    /// The motion of each part of its collider; none unless that has bones.
    std::vector<Affine> parts;
};

}  // namespace hitlab
