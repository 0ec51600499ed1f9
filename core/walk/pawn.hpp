#pragma once

#include "core/walk/walker.hpp"

namespace hitlab {

/// A player in time: it walks, jumps and falls as the keys say.
struct Pawn {
    Stance stance;
    double rise = 0;  ///< Its upward speed.
    /// What it walked into last, if that held it up.
    std::vector<Bump> stopped_by;

    /// In its own heights a second, and in its own heights.
    static constexpr double walking_speed = 2.2, jump_height = 0.55;

    /// `heading` is level, and of unit length to walk at the usual pace.
    void advance(const CharacterController& walker, const Vec3& heading, bool jumps, double seconds);
    /// Whether it has fallen past everything.
    [[nodiscard]] bool is_lost(const CharacterController& walker) const;
};

}  // namespace hitlab
