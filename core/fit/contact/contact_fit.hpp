#pragma once

#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"

// Approximate convex decomposition for contact: the fewest convex parts that stay within a gap of the model.
//
// 1. A flood fill finds the air around the model, and its openings (analysis.hpp). The mesh need not be closed.
// 2. Witness points are placed in the air at the gap's distance, and in the openings (task.hpp). A piece of the model
//    can be one part if its convex hull contains no witness (piece.hpp).
// 3. Branch and bound searches a tree of plane cuts for the fewest such pieces (decomposition.hpp, moves.hpp).
// 4. Each piece becomes the simplest primitive or hull that fits, and is verified exactly (shaping.hpp). Where that
//    fails, the point of failure becomes a new witness and the search resumes.
// 5. Neighbours that fit one part together are merged (joining.hpp), and the whole collider is checked (checks.hpp).
//
// If the limit on parts is too low, the gap is widened by bisection until it suffices.

namespace hitlab::contact {

/// Returns the fewest parts that pass the checks, or else the closest fit within the options' limits.
Result<std::vector<Shape>> fit_for_contact(const ColliderPtr& model, const FitOptions& options,
                                           const FitWatcher& watcher, Footing footing = Footing::floor);

/// Returns parts that keep within the gap, or none if the options' limits do not allow that. Giving up is much quicker
/// than finding the closest fit.
std::vector<Shape> parts_within_gap(const ColliderPtr& model, const FitOptions& options, Progress* progress);

}  // namespace hitlab::contact
