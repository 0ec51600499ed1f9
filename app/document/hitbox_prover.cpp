#include "app/document/hitbox_prover.hpp"

namespace hitlab {

template <class Key, class Answer>
void HitboxScorer::Slot<Key, Answer>::ask(Jobs& jobs, const char* label, const std::optional<Key>& key, bool may_start,
                                          const auto& work) {
    wanted_ = key;
    if (!key || key == started_ || !may_start) return;
    started_ = key;
    answer_.reset();
    jobs.start(label, [this, key, work](Progress& progress) -> Result<Jobs::Finish> {
        Answer answer = work(progress);
        return [this, key, answer = std::move(answer)] {
            if (key == started_) answer_ = answer;
        };
    });
}

void HitboxScorer::update(Jobs& jobs, const Question& question, int clip, const std::optional<ClipTime>& frame,
                          bool is_changing) {
    const bool is_asked = question.physique && question.collider;
    proof_.ask(
        jobs, "Proving hitboxes", is_asked ? std::optional(question) : std::nullopt, !is_changing,
        [question](Progress& progress) { return prove_hitboxes(*question.physique, *question.collider, &progress); });
    chart_.ask(jobs, "Scoring the clip",
               is_asked && clip >= 0 ? std::optional(std::pair(question, clip)) : std::nullopt, !is_changing,
               [question, clip](Progress& progress) {
                   return score_along_clip(*question.physique, *question.collider, clip, &progress)
                       .value_or(std::vector<FrameScore>());
               });
    // One at a time, so that the heat keeps up with scrubbing without piling up threads.
    constexpr const char* frame_job = "Scoring the frame";
    frame_.ask(jobs, frame_job, is_asked && frame ? std::optional(std::pair(question, *frame)) : std::nullopt,
               !jobs.find(frame_job), [question, at = frame.value_or(ClipTime{})](Progress& /*progress*/) {
                   Frame found;
                   found.score =
                       score_frame(*question.physique, *question.collider, at, {.lines = 20'000}, &found.flaws);
                   return found;
               });
}

}  // namespace hitlab
