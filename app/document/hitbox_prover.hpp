#pragma once

#include "app/document/jobs.hpp"
#include "core/fit/hitboxes/proof.hpp"

namespace hitlab {

/// Keeps the scores of one character's collider up to date in the background: over all clips, along the clip that is
/// shown, and in the frame that is.
class HitboxScorer {
public:
    struct Question {
        /// Null if there is nothing to prove.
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

    // Each is null or empty unless it is of what was last asked.

    [[nodiscard]] const Result<HitboxScore>* proof() const { return proof_.answer(); }
    [[nodiscard]] const std::vector<FrameScore>* along_clip() const { return chart_.answer(); }
    [[nodiscard]] const Frame* frame() const { return frame_.answer(); }

private:
    /// An answer with what it answers.
    template <class Key, class Answer>
    class Slot {
    public:
        /// `work` returns the answer, and is started at most once for a key, also if it is cancelled.
        void ask(Jobs& jobs, const char* label, const std::optional<Key>& key, bool may_start, const auto& work);
        [[nodiscard]] const Answer* answer() const { return answer_ && wanted_ == started_ ? &*answer_ : nullptr; }

    private:
        std::optional<Key> wanted_, started_;
        std::optional<Answer> answer_;
    };

    Slot<Question, Result<HitboxScore>> proof_;
    Slot<std::pair<Question, int>, std::vector<FrameScore>> chart_;
    Slot<std::pair<Question, ClipTime>, Frame> frame_;
};

}  // namespace hitlab
