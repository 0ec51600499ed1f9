#pragma once

#include "core/asset/rig.hpp"
#include "core/scene/scene.hpp"

// Functions for animated objects. A figure is an object that plays a clip.

namespace hitlab {

/// Returns the rig of an object's model, or null if it has no skin and no clips.
const Rig* rig_of(const Object& object);

/// Wraps a time into a looping clip of this length. The exact end of the clip stays its last frame.
inline double looped(double seconds, double length) {
    if (seconds >= 0 && seconds <= length) return seconds;
    return length > 0 ? seconds - length * std::floor(seconds / length) : 0;
}

/// Returns where an object's looping clip is at `time`, or the rest pose if it has no clip or its model lacks it.
ClipTime clip_time(const Object& object, double time = 0);

// These two return a shape in the object's local space at time 0, or null if it has none.

ColliderPtr posed_surface(const Object& object);
/// What a collider has of the model's drawn mesh is skinned, and parts on bones follow them. Other parts do not move.
ColliderPtr posed_collider(const Object& object);

/// Returns the same in any pose.
ColliderPtr posed_collider(const Object& object, const ClipTime& at);
/// Whether the last part of an object's collider is some of its drawn mesh, beside the colliders of its file.
bool has_drawn_part(const Object& object);

/// Checks that an object's model has the clip that it plays.
Result<> check_clip(const Object& object);
/// Checks that an object's model has the bones that its collider's parts are attached to.
Result<> check_bones(const Object& object);
/// Returns the failures of check_clip() and check_bones(), with their consequences, as warnings for the user.
std::vector<std::string> rig_warnings(const Object& object);

/// The pose of an animated object, as a Stage shows it. Everything is in model space.
struct Figure {
    ClipTime at;
    /// The skinning matrices, one for each of the rig's anchors.
    std::vector<Affine> skin;
    /// The bounds of the skinned model.
    Aabb bounds;
    /// The transform of each part of the collider. It is empty unless the collider has bones.
    std::vector<Affine> parts;
    /// The transform of each of the rig's nodes, if they were set one by one, as by a ragdoll. It is empty in a clip.
    std::vector<Affine> nodes;
    UserData user_data;
};

/// Returns the model-space transform of each of a rig's nodes in a figure's pose, or at rest for null.
std::vector<Affine> nodes_of(const Rig& rig, const Figure* figure);

struct CrowdOptions {
    static constexpr int max_count = 2000;

    int count = 100;
    /// Each member plays one of these clips of the rig, chosen at random. There must be at least one.
    std::vector<int> clips;
    std::uint64_t seed = 1;
};

/// Returns copies of a character, whose model must have a rig. They stand in loose rows behind `place`, its world
/// transform, and each has a random heading and start time.
std::vector<Object> crowd_of(const Object& character, const Affine& place, const CrowdOptions& options);

/// The hitboxes of many characters in a world of their own, posed as a game would in each frame.
class PosedCrowd {
public:
    /// The members must share one rigged model and one collider. Their indices become their ids.
    explicit PosedCrowd(std::span<const Object> members);

    /// Poses the members at `time` seconds after their start.
    void pose(double time);
    [[nodiscard]] const World& world() const { return world_; }

private:
    struct Member {
        Affine place;
        int clip;
        double start, length;
    };

    Poser poser_;
    std::vector<Member> members_;
    std::vector<Affine> motions_;
    World world_;
};

}  // namespace hitlab
