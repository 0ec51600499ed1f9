#pragma once

#include "app/tools/fit/subject.hpp"
#include "core/fit/hitboxes/physique.hpp"

namespace hitlab {

/// Lets the user choose which parts of a character its hitboxes cover, and draws the character accordingly.
class PhysiqueView {
public:
    /// Call it first in each frame. The character's model must have a rig.
    void follow(const Object& character);

    /// Returns the selected skin, or null if it is empty. It is the same object until the selection or the model
    /// changes.
    [[nodiscard]] const std::shared_ptr<const Physique>& physique() const { return physique_; }
    /// Returns the reason why physique() is null.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    /// Draws the sections for attachments, bones and clips. Changing a checkbox edits the character.
    void panel(Document& document, ObjectId id) const;
    /// Draws the selected skin opaque, and the rest translucent.
    void draw(Sketch& sketch, const Stage& stage, const FitSubject& subject);

private:
    AssetPtr model_;
    std::shared_ptr<const SkinSelection> stored_;
    /// The stored selection, without the names that the model no longer has.
    SkinSelection choice_;
    std::shared_ptr<const Physique> physique_;
    std::string fault_;
    /// The mesh that was last divided, and its two parts.
    RenderMeshPtr whole_, counted_, ghost_;
};

}  // namespace hitlab
