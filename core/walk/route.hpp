#pragma once

#include "core/base/progress.hpp"
#include "core/walk/obstacle.hpp"

namespace hitlab {

struct Route {
    /// Of the feet, from the start to the goal, or to where the player is stopped.
    std::vector<Vec3> path;
    /// Nothing if it got there.
    std::optional<Obstacle> obstacle;

    [[nodiscard]] bool reached() const { return !obstacle; }
    [[nodiscard]] double length() const;
};

/// The way to the ground at or below `goal`, without jumping. The player is there once that point is within its radius.
/// If there is no way, it follows that of a slimmer and nimbler player as far as it can, or else gets as near as it
/// can.
Result<Route> find_route(const CharacterController& walker, const Stance& start, const Vec3& goal,
                         Progress* progress = nullptr);

}  // namespace hitlab
