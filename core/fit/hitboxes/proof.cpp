#include "core/fit/hitboxes/proof.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/fit/hitboxes/anatomy.hpp"

namespace hitlab {
namespace {

constexpr double scoring_frame_rate = 30;
/// These limit the frames of all clips together. Each frame has to be skinned, so a dense mesh gets fewer.
constexpr double max_scored_frames = 480, triangles_in_all_frames = 8e6;
/// The number of lines over all frames, and its limits for one frame. 1,000 give a standard error of 0.012.
constexpr double survey_lines = 400'000, min_frame_lines = 800, max_frame_lines = 12'000;
/// In this many of the worst clips, the frames beside the worst one are scored too.
constexpr std::size_t suspect_clips = 4;
constexpr double max_chart_frames = 90;

/// Skin is in the zone of the bones that move it most. Where the user has given a bone's hitbox another zone, that
/// holds for the skin of that bone, and of those below it that have no hitbox.
ZoneMap zones_of(const Physique& physique, const Collider& collider) {
    if (!has_zones(collider)) return {};
    const Anatomy& anatomy = physique.anatomy();
    std::vector<std::string_view> names(zone_names.begin(), zone_names.end());
    std::vector<int> of_bone(anatomy.bones.size(), -1);
    ZoneMap zones;
    for (const Part& part : collider.parts()) {
        if (std::ranges::count(names, part.zone) == 0) names.emplace_back(part.zone);
        zones.of_part.push_back(static_cast<int>(std::ranges::find(names, part.zone) - names.begin()));
        const int node = physique.rig().find_bone(part.bone).value_or(-1);
        const int bone = node < 0 ? -1 : anatomy.of_node[node];
        if (bone >= 0 && of_bone[bone] < 0) of_bone[bone] = zones.of_part.back();
    }
    for (std::size_t i = 0; i < of_bone.size(); ++i) {
        const Anatomy::Bone& bone = anatomy.bones[i];
        const bool inherits = bone.parent >= 0 && anatomy.bones[bone.parent].zone == bone.zone;
        if (of_bone[i] < 0) of_bone[i] = inherits ? of_bone[bone.parent] : static_cast<int>(bone.zone);
    }
    for (const Triangle& triangle : physique.triangles())
        zones.of_triangle.push_back(anatomy.strongest_in(physique.rig(), triangle, of_bone));
    return zones;
}

class FrameScorer {
public:
    FrameScorer(const Physique& physique, const Collider& collider)
        : physique_(physique),
          collider_(collider),
          motions_(physique.rig().motions_of(collider)),
          zones_(zones_of(physique, collider)) {}

    [[nodiscard]] Score score(const ClipTime& at, const ScoreOptions& options) const {
        const ColliderPtr surface = physique_.surface(at);
        // A clip may scale the whole character to nothing, and then nothing is hit wrongly.
        if (!(surface->bounds().diagonal() > 1e-3 * physique_.bounds().diagonal())) return {1, 0, 0};
        return Scorer(surface, options).score(carried(collider_, motions_.pose(at)), zones_);
    }

    /// With `varies_lines`, the frames' sampling errors cancel in their mean. Without it they are correlated, and do
    /// not hide the differences between frames. `progress` runs from `span.x` to `span.y`.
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
    ZoneMap zones_;
};

/// Adds frames from a clip's start to its end, at most `step` apart.
void add_frames(std::vector<FrameScore>& frames, const Rig& rig, int clip, double step) {
    assert(step > 0);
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
    sum.wrong_zone += score.wrong_zone / static_cast<double>(of);
}

/// Returns the frames about halfway to a sampled frame's neighbours, if the sampling skipped any.
std::vector<FrameScore> frames_beside(const ClipTime& at, const Rig& rig, double step) {
    std::vector<FrameScore> frames;
    for (const double side : {-0.4, 0.4}) {
        const double seconds = std::round((at.seconds + side * step) * scoring_frame_rate) / scoring_frame_rate;
        const bool is_another = std::abs(seconds - at.seconds) > 0.5 / scoring_frame_rate;
        if (is_another && seconds > 0 && seconds < rig.seconds_of(at.clip)) frames.push_back({{at.clip, seconds}});
    }
    return frames;
}

/// The lowest of many noisy scores is biased low. So the clips that seem worst are scored again with more lines, at
/// that frame and beside it, until no other clip seems worse.
Result<> confirm_worst(std::span<ClipScore> clips, const FrameScorer& scorer, const Rig& rig, double step,
                       Progress* progress) {
    std::vector<ClipScore*> waiting;
    for (ClipScore& clip : clips) waiting.push_back(&clip);
    std::ranges::stable_sort(waiting, {}, [](const ClipScore* clip) { return clip->worst.score.agreement; });
    double lowest = infinity;
    for (std::size_t i = 0; i < waiting.size() && waiting[i]->worst.score.agreement < lowest; ++i) {
        std::vector<FrameScore> frames =
            i < suspect_clips ? frames_beside(waiting[i]->worst.at, rig, step) : std::vector<FrameScore>();
        frames.push_back(waiting[i]->worst);
        HITLAB_CHECK(scorer.score_all(frames, i < suspect_clips ? max_frame_lines : max_frame_lines / 3, false,
                                      progress, Vec2(0.9)));
        waiting[i]->worst = std::ranges::min(frames, {}, agreement_in);
        lowest = std::min(lowest, waiting[i]->worst.score.agreement);
    }
    return {};
}

}  // namespace

bool has_zones(const Collider& collider) {
    return !std::ranges::all_of(collider.parts(), &std::string::empty, &Part::zone);
}

Result<HitboxScore> prove_hitboxes(const Physique& physique, const Collider& collider, Progress* progress) {
    const ProfileScope scope("Score hitboxes");
    const Rig& rig = physique.rig();
    HITLAB_CHECK(rig.check_bones(collider));
    const std::vector<int> clips = physique.clips().empty() ? std::vector{-1} : physique.clips();
    double seconds = 0;
    for (const int clip : clips) seconds += rig.seconds_of(clip);
    const double affordable =
        std::min(max_scored_frames, triangles_in_all_frames / static_cast<double>(physique.triangles().size()));
    const double step = std::max(1 / scoring_frame_rate, seconds / affordable);
    std::vector<FrameScore> frames;
    for (const int clip : clips) add_frames(frames, rig, clip, step);

    const FrameScorer scorer(physique, collider);
    const double lines =
        std::clamp(survey_lines / static_cast<double>(frames.size()), min_frame_lines, max_frame_lines);
    HITLAB_CHECK(scorer.score_all(frames, lines, true, progress, {0, 0.9}));

    HitboxScore result;
    for (const int clip : clips) {
        const auto own =
            std::ranges::equal_range(frames, clip, {}, [](const FrameScore& frame) { return frame.at.clip; });
        ClipScore& row = result.clips.emplace_back(ClipScore{{}, std::ranges::min(own, {}, agreement_in)});
        for (const FrameScore& frame : own) add_share(row.score, frame.score, own.size());
        add_share(result.score, row.score, clips.size());
    }
    HITLAB_CHECK(confirm_worst(result.clips, scorer, rig, step, progress));
    result.worst =
        std::ranges::min(result.clips, {}, [](const ClipScore& row) { return row.worst.score.agreement; }).worst;
    return result;
}

Result<std::vector<FrameScore>> score_along_clip(const Physique& physique, const Collider& collider, int clip,
                                                 Progress* progress) {
    std::vector<FrameScore> frames;
    add_frames(frames, physique.rig(), clip,
               std::max(1 / scoring_frame_rate, physique.rig().seconds_of(clip) / max_chart_frames));
    HITLAB_CHECK(FrameScorer(physique, collider).score_all(frames, max_frame_lines / 2, false, progress, {0, 1}));
    return frames;
}

Score score_frame(const Physique& physique, const Collider& collider, const ClipTime& at, const ScoreOptions& options) {
    return FrameScorer(physique, collider).score(at, options);
}

}  // namespace hitlab
