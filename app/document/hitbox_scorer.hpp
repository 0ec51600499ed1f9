#pragma once

#include "app/document/background_answer.hpp"
#include "core/fit/hitboxes/proof.hpp"

namespace hitlab {

/// Keeps the scores of one character's collider up to date in the background: over all clips, along the current clip,
/// and in the current frame.
class HitboxScorer {
public:
    struct Question {
        /// Null if there is nothing to score.
        std::shared_ptr<const Physique> physique;
        ColliderPtr collider;

        bool operator==(const Question&) const = default;
    };

    /// Call it every frame. While `is_changing`, as during a drag, only `frame` is scored. `frame` may be empty.
    void update(Jobs& jobs, const Question& question, int clip, const std::optional<ClipTime>& frame, bool is_changing);

    // Each of these returns null until the result for the latest update() is ready.

    [[nodiscard]] const Result<HitboxScore>* overall() const { return overall_.current().get(); }
    [[nodiscard]] const std::vector<FrameScore>* along_clip() const { return chart_.current().get(); }

    /// Returns the score of the frame that was last scored, which may be out of date, or null.
    [[nodiscard]] const Score* frame() const { return frame_.latest().get(); }

private:
    BackgroundAnswer<Question, Result<HitboxScore>> overall_;
    BackgroundAnswer<std::pair<Question, int>, std::vector<FrameScore>> chart_;
    BackgroundAnswer<std::pair<Question, ClipTime>, Score, WhenOutdated::finish> frame_;
};

}  // namespace hitlab
