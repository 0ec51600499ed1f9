#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

struct Division {
    /// None if it found no way.
    std::vector<Shape> parts;
    double looseness = infinity;

    [[nodiscard]] bool is_better_than(const Division& other) const {
        if (parts.empty() || other.parts.empty()) return !parts.empty();
        return std::pair(parts.size(), looseness) < std::pair(other.parts.size(), other.looseness);
    }
};

/// Cuts a model into the fewest pieces that one part each can stand for, and returns those parts. It aims at no more
/// than `max_parts`, but may return somewhat more. `effort` scales how long it looks for better ones. The watcher sees
/// each better result.
Division divide(Task& task, const Piece& whole, int max_parts, double effort, const FitWatcher& watcher);

}  // namespace hitlab::contact
