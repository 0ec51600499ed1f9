#pragma once

#include "core/fit/fit.hpp"

// Optimising over random lines only approximates a shape. These functions find the exact answer, where a model has one.

namespace hitlab::search {

/// Returns the single part that equals a convex model, if the options' kind allows such a part.
std::optional<Shape> convex_whole(const ColliderPtr& model, const FitOptions& options);

/// Cuts a blocky model into boxes or hulls along its own faces, and returns them after the locked parts. Returns none
/// if that takes more parts than the options allow.
std::vector<Shape> exact_blocks(const ColliderPtr& model, const FitOptions& options, Progress* progress);

}  // namespace hitlab::search
