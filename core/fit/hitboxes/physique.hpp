#pragma once

#include "core/asset/rig.hpp"
#include "core/fit/hitboxes/choice.hpp"

namespace hitlab {

/// Returns the names of a rig's meshes that are not skinned.
std::vector<std::string> attachments_of(const Rig& rig);

/// The triangles and the clips that a character's hitboxes are fitted to and scored on. Copies share their data.
class Physique {
public:
    /// Fails if the rig is null or has no skin, if a name is unknown, or if no triangle is left.
    static Result<Physique> of(const RigPtr& rig, const SkinSelection& choice = {});

    [[nodiscard]] const Rig& rig() const { return *rig_; }
    /// The triangles index the rig's vertices.
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return pattern_.mesh().triangles; }
    [[nodiscard]] const std::vector<int>& clips() const { return clips_; }
    /// Returns the bounds in the rest pose.
    [[nodiscard]] const Aabb& bounds() const { return pattern_.tree().bounds(); }
    /// Returns the bone that moves one of the rig's anchors. For an attachment without a bone, returns its own node.
    [[nodiscard]] int bone_of(std::uint32_t anchor) const { return (*anchor_bones_)[anchor]; }
    [[nodiscard]] bool skips(int bone) const { return (*skipped_)[bone]; }

    [[nodiscard]] ColliderPtr surface(const ClipTime& at) const { return surface(rig_->vertices(at)); }
    [[nodiscard]] ColliderPtr surface(std::vector<Vec3> vertices) const;

private:
    Physique(RigPtr rig, MeshShape pattern) : rig_(std::move(rig)), pattern_(std::move(pattern)) {}

    RigPtr rig_;
    MeshShape pattern_;
    std::vector<int> clips_;
    std::shared_ptr<const std::vector<int>> anchor_bones_;
    std::shared_ptr<const std::vector<bool>> skipped_;
};

}  // namespace hitlab
