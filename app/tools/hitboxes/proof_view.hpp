#pragma once

#include "app/document/hitbox_scorer.hpp"

// How a proof is shown. Each returns the frame that was clicked, if one was.

namespace hitlab {

/// The figures over all clips, with a button for the worst frame.
std::optional<ClipTime> proof_figures(const HitboxScorer& scorer, const Rig& rig);

/// A row for each clip, the worst first. A click is for its worst frame.
std::optional<ClipTime> proof_table(const HitboxScore& proof, const Rig& rig, int current_clip);

/// The agreement along a clip, with a line where it is. It fills its window, and can be scrubbed.
std::optional<ClipTime> clip_chart(std::span<const FrameScore> frames, const ClipTime& now);

}  // namespace hitlab
