#pragma once

#include "core/view/draw/render_queue.hpp"

namespace hitlab {

/// Selects how much of a frame to show, for stepping through its draw calls.
struct Replay {
    /// The frame stops after this many calls.
    std::optional<std::size_t> calls;
    /// The output of this call is highlighted on top of everything.
    std::optional<std::size_t> highlighted;

    bool operator==(const Replay&) const = default;
};

Frame replayed(Frame frame, const Replay& replay);

/// Returns a description such as "lit, opaque, Z test, Z write".
std::string describe(const DrawState& state);

}  // namespace hitlab
