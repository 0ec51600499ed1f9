#pragma once

#include "core/fit/contact/steps.hpp"
#include "core/fit/contact/structure.hpp"

namespace hitlab::contact {

/// The parts for one thing. Both decompositions are empty if none was found.
struct Solution {
    Decomposition fewest;
    /// It may have a part or two more, to have boxes in place of slanted hulls.
    Decomposition plainest;
};

/// Finds the parts of each thing, and of several copies only once. `max_parts` is for all of them together. The watcher
/// gets previews only if there is one thing.
std::vector<Solution> solve_things(const Task& task, std::span<const Thing> things, int max_parts, double effort,
                                   const FitWatcher& watcher);

}  // namespace hitlab::contact
