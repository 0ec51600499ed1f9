#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/physique.hpp"
#include "core/fit/score.hpp"

// The fit score of a collider on an animated character. Each frame is scored as a model of its own, with its own
// bounds. Parts without a bone stay where they are, so any collider can be scored.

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
    /// One score for each of the physique's clips, or one for the rest pose if it has none.
    std::vector<ClipScore> clips;
    /// The mean of the clips. A short clip counts as much as a long one.
    Score score;
    FrameScore worst;
};

/// Whether any part has a zone. Only then are zones scored.
bool has_zones(const Collider& collider);

/// Scores hitboxes with frames and lines that fitting does not use. Frames are spread evenly over each clip, at most 30
/// a second, and fewer for long clips or dense meshes. The worst ones are then scored again with more lines.
Result<HitboxScore> prove_hitboxes(const Physique& physique, const Collider& collider, Progress* progress = nullptr);

/// Scores the frames of one clip from its start to its end, for a chart.
Result<std::vector<FrameScore>> score_along_clip(const Physique& physique, const Collider& collider, int clip,
                                                 Progress* progress = nullptr);

/// Scores one frame.
Score score_frame(const Physique& physique, const Collider& collider, const ClipTime& at, const ScoreOptions& options);

}  // namespace hitlab
