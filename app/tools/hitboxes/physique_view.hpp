#pragma once

#include "app/tools/fit/subject.hpp"
#include "core/fit/hitboxes/physique.hpp"

namespace hitlab {

/// What of a character its hitboxes are for: the ticks that choose that, and the character drawn by them.
class PhysiqueView {
public:
    /// Call it first in each frame. The character's model must have a rig.
    void follow(const Object& character);

    /// Null if the choice leaves none. It is the same object until the choice or the model changes.
    [[nodiscard]] const std::shared_ptr<const Physique>& physique() const { return physique_; }
    /// Why it is null.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    /// Sections for the attachments, the bones and the clips. A tick is an edit of the character.
    void panel(Document& document, ObjectId id) const;
    /// What counts in clay, and the rest as a ghost.
    void draw(Sketch& sketch, const Stage& stage, const FitSubject& subject);

private:
    AssetPtr model_;
    std::shared_ptr<const SkinSelection> stored_;
    /// That without the names which the model no longer has.
    SkinSelection choice_;
    std::shared_ptr<const Physique> physique_;
    std::string fault_;
    /// The mesh that was last divided, and its two parts.
    RenderMeshPtr whole_, counted_, ghost_;
};

}  // namespace hitlab
