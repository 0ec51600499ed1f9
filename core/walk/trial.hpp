#pragma once

#include "core/walk/walker.hpp"

namespace hitlab {

/// Another player walks on from where this one stopped, until this one would fit there, or `enough` lies behind it.
struct SizeTrial {
    const CharacterController& walker;
    Stance from;
    Vec3 heading;
    double enough;

    struct Outcome {
        bool passed = false;
        MoveResult end;
        std::vector<Vec3> trail;
    };
    [[nodiscard]] Outcome with(const PlayerCapsule& other) const;
    /// The value of one size, between this player's and `easiest`, at which another just passes. Nothing if none does.
    [[nodiscard]] std::optional<double> limit_of(double PlayerCapsule::*size, double easiest) const;
};

/// The two walls that face each other most, if any wedge the player. The sides of an opening half as wide as the player
/// still differ by 60 degrees.
std::optional<std::pair<Bump, Bump>> opposed_pair(std::span<const Bump> walls);
/// The level unit vector that leads on between them. `heading` stands in where they are parallel.
Vec3 way_between(const std::pair<Bump, Bump>& sides, const Vec3& heading);

}  // namespace hitlab
