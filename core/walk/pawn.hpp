#pragma once

#include "core/walk/walker.hpp"

namespace hitlab {

/// Moves a character controller over time: it walks, jumps and falls under gravity.
struct CharacterMotor {
    Stance stance;
    double vertical_speed = 0;
    /// The wall contacts of the last move, if they blocked it.
    std::vector<CharacterContact> blocking_contacts;

    /// The speed is in player heights per second, and the jump in player heights.
    static constexpr double walking_speed = 2.2, jump_height = 0.55;

    /// `heading` must be horizontal. A unit length gives the walking speed.
    void advance(const CharacterController& controller, const Vec3& heading, bool jumps, double seconds);
    /// Returns whether the player has fallen below the whole level.
    [[nodiscard]] bool has_fallen_out(const CharacterController& controller) const;
};

}  // namespace hitlab
