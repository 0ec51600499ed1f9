#pragma once

#include "app/document/hitbox_scorer.hpp"

// These functions draw hitbox scores. Each returns the frame that was clicked, if any.

namespace hitlab {

/// Draws the scores over all clips, with a button for the worst frame.
std::optional<ClipTime> score_figures(const HitboxScorer& scorer, const Rig& rig);

/// Draws a row for each clip, worst first. Clicking a row returns the clip's worst frame.
std::optional<ClipTime> score_table(const HitboxScore& overall, const Rig& rig, int current_clip);

/// Plots the agreement along a clip, with a line at `now`. The chart fills its window, and can be scrubbed.
std::optional<ClipTime> clip_chart(std::span<const FrameScore> frames, const ClipTime& now);

}  // namespace hitlab
