#pragma once

#include "core/ops/batch/review.hpp"

namespace hitlab::ops {

/// Compares the tiles of a kit with each other. Where the floors of two models meet side by side but their colliders
/// make a step, the one whose collider is farther off fails its check for tiles. It passes again once that is no longer
/// so.
void check_joins(std::span<ModelReview> kit);

}  // namespace hitlab::ops
