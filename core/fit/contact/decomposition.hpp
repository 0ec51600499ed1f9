#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

struct Decomposition {
    /// Empty if no decomposition was found.
    std::vector<Shape> parts;
    double looseness = infinity;

    [[nodiscard]] bool is_better_than(const Decomposition& other) const {
        if (parts.empty() || other.parts.empty()) return !parts.empty();
        return std::pair(parts.size(), looseness) < std::pair(other.parts.size(), other.looseness);
    }
};

/// Cuts a model into the fewest pieces that one convex part each can approximate, and returns those parts. It aims at
/// `max_parts`, but may return somewhat more. `effort` scales the search time. The watcher sees each improvement.
Decomposition decompose(Task& task, const ModelPiece& whole, int max_parts, double effort, const FitWatcher& watcher);

}  // namespace hitlab::contact
