#pragma once

#include "app/document/background_answer.hpp"
#include "core/fit/hitboxes/proof.hpp"

namespace hitlab {

/// Keeps the scores of one character's collider up to date in the background: over all clips, along the clip that is
/// shown, and in the frame that is.
class HitboxScorer {
public:
    struct Question {
        /// Null if there is nothing to score.
        std::shared_ptr<const Physique> physique;
        ColliderPtr collider;

        bool operator==(const Question&) const = default;
    };
    struct Frame {
        Score score;
        std::vector<Flaw> flaws;
    };

    /// Call it every frame. It starts nothing new while `is_changing`, as during a drag. Without a `frame` none is
    /// scored.
    void update(Jobs& jobs, const Question& question, int clip, const std::optional<ClipTime>& frame, bool is_changing);

    // Each of these is null unless it answers what was last asked.

    [[nodiscard]] const Result<HitboxScore>* overall() const { return overall_.current().get(); }
    [[nodiscard]] const std::vector<FrameScore>* along_clip() const { return chart_.current().get(); }
    [[nodiscard]] const Frame* frame() const { return frame_.current().get(); }

private:
    BackgroundAnswer<Question, Result<HitboxScore>> overall_;
    BackgroundAnswer<std::pair<Question, int>, std::vector<FrameScore>> chart_;
    BackgroundAnswer<std::pair<Question, ClipTime>, Frame, WhenOutdated::finish> frame_;
};

}  // namespace hitlab
