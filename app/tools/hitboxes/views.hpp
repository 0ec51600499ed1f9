#pragma once

#include "app/document/animator.hpp"
#include "app/document/hitbox_scorer.hpp"
#include "app/tools/fit/subject.hpp"
#include "core/experiment/costs.hpp"
#include "core/fit/hitboxes/physique.hpp"

// The sections of the Hitboxes tool.

namespace hitlab {

/// Lets the user choose which parts of a character its hitboxes cover, and draws the character accordingly.
class PhysiqueView {
public:
    /// Call it first in each frame. The character's model must have a rig.
    void follow(const Object& character);

    /// Returns the selected skin, or null if it is empty. It is the same object until the selection or the model
    /// changes.
    [[nodiscard]] const std::shared_ptr<const Physique>& physique() const { return physique_; }
    /// Returns the stored selection, without the names that the model no longer has.
    [[nodiscard]] const SkinSelection& selection() const { return choice_; }
    /// Returns the selected skin in a pose, or null.
    const ColliderPtr& surface(const ClipTime& at);
    /// Returns the reason why physique() is null.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    /// Draws the sections for attachments, bones and clips. Changing a checkbox edits the character.
    void panel(Document& document, ObjectId id) const;
    /// Draws the selected skin opaque, and the rest translucent.
    void draw(const Context& context, Sketch& sketch, const FitSubject& subject);

private:
    AssetPtr model_;
    std::shared_ptr<const SkinSelection> stored_;
    SkinSelection choice_;
    std::vector<std::string> carried_;
    std::shared_ptr<const Physique> physique_;
    std::string fault_;
    ColliderPtr surface_;
    ClipTime surface_at_;
    /// The mesh that was last divided, and its two parts.
    RenderMeshPtr whole_, counted_, ghost_;
};

// These functions draw hitbox scores. Each returns the frame that was clicked, if any.

/// Draws the scores over all clips, with a button for the worst frame.
std::optional<ClipTime> score_figures(const HitboxScorer& scorer, const Rig& rig, bool with_zones);

/// Draws a row for each clip, worst first. Clicking a row returns the clip's worst frame.
std::optional<ClipTime> score_table(const HitboxScore& overall, const Rig& rig, int current_clip);

/// Plots the agreement along a clip, with a line at `now`. The chart fills its window, and can be scrubbed.
std::optional<ClipTime> clip_chart(std::span<const FrameScore> frames, const ClipTime& now);

/// Spawns a crowd of a character, and shows what shooting at one costs.
class CrowdView {
public:
    void panel(Context& context, Animator& animator, const FitSubject& subject,
               const std::shared_ptr<const Physique>& physique);

private:
    [[nodiscard]] std::vector<Object> members(const Context& context, const FitSubject& subject,
                                              const Physique& physique) const;
    void costs_table() const;

    int count_ = 100;
    bool mixes_clips_ = false;
    std::optional<std::array<CrowdCost, 3>> costs_;
    /// The collider and the crowd size that `costs_` was measured with.
    std::pair<ColliderPtr, int> measured_;
};

}  // namespace hitlab
