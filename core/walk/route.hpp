#pragma once

#include "core/base/progress.hpp"
#include "core/walk/obstacle.hpp"

namespace hitlab {

struct Route {
    /// The positions of the feet, from the start to the goal or to where the player is blocked.
    std::vector<Vec3> path;
    /// Empty if the goal was reached.
    std::optional<Obstacle> obstacle;

    [[nodiscard]] bool reached() const { return !obstacle; }
    [[nodiscard]] double length() const;
};

/// Finds a path without jumps to the ground at or below `goal`. The player arrives when that point is within its
/// radius. If no path exists, the player follows the path of a smaller capsule that climbs better until it is blocked,
/// or else gets as close as it can.
Result<Route> find_route(const CharacterController& controller, const Stance& start, const Vec3& goal,
                         Progress* progress = nullptr);

}  // namespace hitlab
