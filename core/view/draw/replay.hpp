#pragma once

#include "core/view/draw/render_queue.hpp"

namespace hitlab {

/// How much of a frame to show, to explain it.
struct Replay {
    /// It stops after this many calls.
    std::optional<std::size_t> calls;
    /// What this call drew is marked, over all else.
    std::optional<std::size_t> highlighted;

    bool operator==(const Replay&) const = default;
};

Frame replayed(Frame frame, const Replay& replay);

/// Such as "lit, opaque, Z test, Z write".
std::string describe(const DrawState& state);

}  // namespace hitlab
