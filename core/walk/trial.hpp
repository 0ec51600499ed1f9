#pragma once

#include "core/walk/walker.hpp"

namespace hitlab {

/// Tests whether a player of another size gets past an obstacle. It walks on from where the real player stopped, and
/// passes once the real player would fit again or it has covered `max_distance`.
struct SizeTrial {
    const CharacterController& controller;
    CharacterPose from;
    Vec3 heading;
    double max_distance;

    struct Outcome {
        bool passed = false;
        MoveResult end;
    };
    [[nodiscard]] Outcome with(const PlayerCapsule& other) const;
    /// Bisects one size between the player's and `easiest`, and returns the value that just passes, if any does.
    [[nodiscard]] std::optional<double> limit_of(double PlayerCapsule::*size, double easiest) const;
};

/// Returns the two most opposed wall contacts, if they wedge the player. The normals at an opening half as wide as the
/// player still differ by 60 degrees.
std::optional<std::pair<CharacterContact, CharacterContact>> opposed_pair(std::span<const CharacterContact> walls);
/// Returns the horizontal unit vector that leads between two walls, or `heading` if they are parallel.
Vec3 direction_between(const std::pair<CharacterContact, CharacterContact>& sides, const Vec3& heading);

}  // namespace hitlab
