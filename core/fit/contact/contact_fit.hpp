#pragma once

#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"

// Approximate convex decomposition for contact: the fewest convex parts that pass the contact checks.
//
// 1. The model is analysed once (analysis.hpp). A flood fill finds the air around it, so the mesh need not be closed.
//    Each check is a constraint (constraints/), which the checker asks about a collider and the search about a part.
// 2. Witness points are placed in the air at the gap's distance, and wherever a constraint needs room (task.hpp). A
//    piece of the model can be one part if its convex hull contains no witness (estimate.cpp).
// 3. The model is divided into things (structure.hpp), and each is solved alone (things.hpp): a body of revolution in
//    equal wedges (lathe.cpp), and others by branch and bound over a tree of cuts (decomposition.cpp, moves.cpp).
// 4. Each piece becomes the simplest primitive or hull that fits, and is verified exactly (shaping.cpp). Where that
//    fails, the point of failure becomes a new witness and the search resumes.
// 5. Neighbours that fit one part together are merged (joining.cpp), and the whole collider is checked. If it fails or
//    has too many parts, the next strategy is tried.
//
// If none succeeds, scenery gets a triangle mesh (scenery.hpp). For anything else the gap is widened until the parts
// suffice.

namespace hitlab::contact {

/// Returns whether the options ask for this search, and not for the model's own triangles or for nothing.
inline bool is_asked_for(const FitOptions& options) {
    return options.purpose == FitPurpose::contact && options.kind != ColliderKind::none &&
           options.kind != ColliderKind::mesh && options.kind != ColliderKind::simplified;
}

struct Fitted {
    std::vector<Shape> parts;
    /// Its lengths are in the world's metres.
    ContactReport report;
    /// If the parts fail a check, a sentence that says what would help.
    std::string remedy;
};

/// Returns the fewest parts that pass the checks, or else the closest fit within the options' limits.
Result<Fitted> fit_for_contact(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher,
                               Footing footing = Footing::floor);

/// Returns parts that keep within the gap, or none if the options' limits do not allow that. Giving up is much quicker
/// than finding the closest fit.
std::vector<Shape> parts_within_gap(const ColliderPtr& model, const FitOptions& options, Progress* progress);

}  // namespace hitlab::contact
