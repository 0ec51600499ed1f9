#pragma once

#include "core/asset/rig.hpp"
#include "core/fit/hitboxes/choice.hpp"

namespace hitlab {

struct Anatomy;

/// Returns the error message for a model of these meshes in which nothing moves.
std::string lack_of_bones(const std::vector<std::string>& meshes);
/// Returns the names of a rig's rigid meshes: those without a skin, and weapons that are skinned to one bone.
std::vector<std::string> attachments_of(const Rig& rig);
/// Returns those of them that are no part of its body: what it holds or wears, and what stands beside it.
std::vector<std::string> carried_by(const Rig& rig);

/// The triangles and the clips that a character's hitboxes are fitted to and scored on. Copies share their data.
class Physique {
public:
    /// Fails if the rig is null or has no bones, if a name is unknown, or if no triangle is left.
    static Result<Physique> of(const RigPtr& rig, const SkinSelection& choice = {});

    [[nodiscard]] const Rig& rig() const { return *rig_; }
    /// The triangles index the rig's vertices.
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return pattern_.mesh().triangles; }
    [[nodiscard]] const std::vector<int>& clips() const { return clips_; }
    /// Returns the bounds in the rest pose.
    [[nodiscard]] const Aabb& bounds() const;
    [[nodiscard]] const Anatomy& anatomy() const { return *anatomy_; }
    /// Returns the names of the rigid meshes that do not count.
    [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

    [[nodiscard]] ColliderPtr surface(const ClipTime& at) const { return surface(rig_->vertices(at)); }
    [[nodiscard]] ColliderPtr surface(std::vector<Vec3> vertices) const;

private:
    Physique(RigPtr rig, MeshShape pattern) : rig_(std::move(rig)), pattern_(std::move(pattern)) {}

    RigPtr rig_;
    MeshShape pattern_;
    std::vector<int> clips_;
    std::vector<std::string> left_out_;
    std::shared_ptr<const Anatomy> anatomy_;
};

}  // namespace hitlab
