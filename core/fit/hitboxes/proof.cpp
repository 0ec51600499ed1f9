#include "core/fit/hitboxes/proof.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

constexpr double proof_frame_rate = 30;
/// In all clips together. Each costs a skinning, so a fine mesh gets fewer.
constexpr double most_proved_frames = 480, triangles_in_all_frames = 8e6;
/// The lines of a whole survey, and their limits for one frame. 1,000 give a standard error of 0.012.
constexpr double survey_lines = 400'000, fewest_frame_lines = 800, most_frame_lines = 12'000;
/// How many of the worst frames are looked at again, with their neighbours.
constexpr std::size_t suspect_frames = 6;
constexpr double most_chart_frames = 90;

class FrameScorer {
public:
    FrameScorer(const Physique& physique, const Collider& collider)
        : physique_(physique), collider_(collider), motions_(physique.rig().motions_of(collider)) {}

    [[nodiscard]] Score score(const ClipTime& at, const ScoreOptions& options,
                              std::vector<Flaw>* flaws = nullptr) const {
        const ColliderPtr surface = physique_.surface(at);
        // A clip may shrink all of it away, and then nothing is hit wrongly.
        if (!(surface->bounds().diagonal() > 1e-3 * physique_.bounds().diagonal())) return {1, 0, 0};
        return Scorer(surface, options).score(carried(collider_, motions_.pose(at)), flaws);
    }

    /// Where `varies_lines`, the errors of the frames cancel out in their mean. Else they are alike, and do not hide
    /// the differences between frames. `progress` goes from one of `span` to the other.
    [[nodiscard]] Result<> score_all(std::span<FrameScore> frames, double lines, bool varies_lines, Progress* progress,
                                     const Vec2& span) const {
        std::atomic<std::size_t> done = 0;
        parallel_each(frames.size(), [&](std::size_t i) {
            const double share = static_cast<double>(done++) / static_cast<double>(frames.size());
            if (!keep_going(progress, std::lerp(span.x, span.y, share))) return;
            const auto seed = static_cast<std::uint32_t>(varies_lines ? i + 1 : 0);
            frames[i].score = score(frames[i].at, {.lines = static_cast<std::size_t>(lines), .seed = seed});
        });
        return keep_going(progress, span.y) ? Result<>() : fail("cancelled");
    }

private:
    const Physique& physique_;
    const Collider& collider_;
    Poser motions_;
};

/// From its start to its end, at most `step` apart.
void add_frames(std::vector<FrameScore>& frames, const Rig& rig, int clip, double step) {
    const double length = rig.seconds_of(clip);
    const auto steps = static_cast<int>(std::ceil(length / step - 1e-3));
    for (int i = 0; i <= steps; ++i) frames.push_back({{clip, i == steps ? length : length * i / steps}});
}

double agreement_in(const FrameScore& frame) {
    return frame.score.agreement;
}

void add_share(Score& sum, const Score& score, std::size_t of) {
    sum.agreement += score.agreement / static_cast<double>(of);
    sum.phantom += score.phantom / static_cast<double>(of);
    sum.leak += score.leak / static_cast<double>(of);
}

/// The worst of a survey, each with two frames between it and its neighbours there.
std::vector<FrameScore> suspects_among(std::vector<FrameScore> frames, const Rig& rig, double step) {
    std::ranges::stable_sort(frames, {}, agreement_in);
    frames.resize(std::min(frames.size(), suspect_frames));
    for (const FrameScore& frame : std::vector(frames)) {
        for (const double side : {-0.4, 0.4}) {
            const double seconds = std::round((frame.at.seconds + side * step) * proof_frame_rate) / proof_frame_rate;
            const bool is_another = std::abs(seconds - frame.at.seconds) > 0.5 / proof_frame_rate;
            if (is_another && seconds > 0 && seconds < rig.seconds_of(frame.at.clip))
                frames.push_back({{frame.at.clip, seconds}});
        }
    }
    return frames;
}

}  // namespace

Result<HitboxProof> prove_hitboxes(const Physique& physique, const Collider& collider, Progress* progress) {
    const ProfileScope scope("Prove hitboxes");
    const Rig& rig = physique.rig();
    HITLAB_CHECK(rig.check_bones(collider));
    const std::vector<int> clips = physique.clips().empty() ? std::vector{-1} : physique.clips();
    double seconds = 0;
    for (const int clip : clips) seconds += rig.seconds_of(clip);
    const double affordable =
        std::min(most_proved_frames, triangles_in_all_frames / static_cast<double>(physique.triangles().size()));
    const double step = std::max(1 / proof_frame_rate, seconds / affordable);
    std::vector<FrameScore> frames;
    for (const int clip : clips) add_frames(frames, rig, clip, step);

    const FrameScorer scorer(physique, collider);
    const double lines =
        std::clamp(survey_lines / static_cast<double>(frames.size()), fewest_frame_lines, most_frame_lines);
    HITLAB_CHECK(scorer.score_all(frames, lines, true, progress, {0, 0.75}));
    // The lowest of many rough scores is low by luck as well, so the worst ones are measured anew.
    std::vector<FrameScore> suspects = suspects_among(frames, rig, step);
    HITLAB_CHECK(scorer.score_all(suspects, most_frame_lines, false, progress, {0.75, 1}));

    HitboxProof proof{.worst = std::ranges::min(suspects, {}, agreement_in)};
    const auto clip_of = [](const FrameScore& frame) { return frame.at.clip; };
    std::ranges::stable_sort(suspects, {}, clip_of);
    for (const int clip : clips) {
        const auto own = std::ranges::equal_range(frames, clip, {}, clip_of);
        const auto measured = std::ranges::equal_range(suspects, clip, {}, clip_of);
        ClipScore& row = proof.clips.emplace_back(
            ClipScore{{}, std::ranges::min(measured.empty() ? own : measured, {}, agreement_in)});
        for (const FrameScore& frame : own) add_share(row.score, frame.score, own.size());
        add_share(proof.score, row.score, clips.size());
    }
    return proof;
}

Result<std::vector<FrameScore>> score_along_clip(const Physique& physique, const Collider& collider, int clip,
                                                 Progress* progress) {
    std::vector<FrameScore> frames;
    add_frames(frames, physique.rig(), clip,
               std::max(1 / proof_frame_rate, physique.rig().seconds_of(clip) / most_chart_frames));
    HITLAB_CHECK(FrameScorer(physique, collider).score_all(frames, most_frame_lines / 2, false, progress, {0, 1}));
    return frames;
}

Score score_frame(const Physique& physique, const Collider& collider, const ClipTime& at, const ScoreOptions& options,
                  std::vector<Flaw>* flaws) {
    return FrameScorer(physique, collider).score(at, options, flaws);
}

}  // namespace hitlab
