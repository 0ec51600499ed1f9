#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/physique.hpp"
#include "core/fit/score.hpp"

// The fit score of a collider on a character in motion. Each frame is scored as a model of its own, by the bounds that
// it has then. Parts without a bone stay where they are, so any collider can be proved.

namespace hitlab {

struct FrameScore {
    ClipTime at;
    Score score;
};

struct ClipScore {
    /// The mean of its frames.
    Score score;
    FrameScore worst;
};

struct HitboxScore {
    /// One for each of the physique's clips; or, if it has none, one for the rest pose.
    std::vector<ClipScore> clips;
    /// Their mean. A short clip counts as much as a long one.
    Score score;
    FrameScore worst;
};

/// From frames and lines that a fit does not use. Frames are spread evenly over each clip, at most 30 a second, and
/// fewer where there is much to do. The worst ones are then scored again, with more lines.
Result<HitboxScore> prove_hitboxes(const Physique& physique, const Collider& collider, Progress* progress = nullptr);

/// Frames of one clip from its start to its end, for a chart.
Result<std::vector<FrameScore>> score_along_clip(const Physique& physique, const Collider& collider, int clip,
                                                 Progress* progress = nullptr);

/// One frame. The flaws are in the model's coordinates, where they lie in that pose.
Score score_frame(const Physique& physique, const Collider& collider, const ClipTime& at, const ScoreOptions& options,
                  std::vector<Flaw>* flaws = nullptr);

}  // namespace hitlab
