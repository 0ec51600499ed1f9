#include "app/document/hitbox_scorer.hpp"

namespace hitlab {

void HitboxScorer::update(Jobs& jobs, const Question& question, int clip, const std::optional<ClipTime>& frame,
                          bool is_changing) {
    const auto asked_if = [&](bool is_wanted, const auto& full_question) {
        return is_wanted && question.physique && question.collider ? std::optional(full_question) : std::nullopt;
    };
    overall_.ask(jobs, "Scoring hitboxes", asked_if(true, question), !is_changing, [&] {
        // A failure is an answer too, which the panel shows.
        return [question](Progress& progress) {
            return Result<Result<HitboxScore>>(tl::in_place,
                                               prove_hitboxes(*question.physique, *question.collider, &progress));
        };
    });
    chart_.ask(jobs, "Scoring the clip", asked_if(clip >= 0, std::pair(question, clip)), !is_changing, [&] {
        return [question, clip](Progress& progress) {
            return score_along_clip(*question.physique, *question.collider, clip, &progress)
                .value_or(std::vector<FrameScore>());
        };
    });
    const ClipTime at = frame.value_or(ClipTime{});
    frame_.ask(jobs, "Scoring the frame", asked_if(frame.has_value(), std::pair(question, at)), true, [&] {
        return [question, at](Progress& /*progress*/) {
            return score_frame(*question.physique, *question.collider, at, {.lines = 20'000});
        };
    });
}

}  // namespace hitlab
