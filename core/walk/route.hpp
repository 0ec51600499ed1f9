#pragma once

#include "core/base/progress.hpp"
#include "core/walk/way.hpp"

namespace hitlab {

/// Describes what blocks a player, and the change of size that would get it past.
struct Obstacle {
    enum class Kind : std::uint8_t {
        wall,
        too_wide,
        too_tall,
        too_high,
        too_steep,
        brink,
        jump_too_low,
        jump_too_short
    };

    Kind kind = Kind::wall;
    ObjectId object = no_object;  ///< For a brink, the last ground object, and for a jump its goal.
    Vec3 point{0};
    /// By how much the player is too wide or tall, the step too high, the slope too steep (in degrees), or a jump
    /// fails.
    double excess = 0;
};
inline constexpr std::array<std::string_view, 8> obstacle_kind_names{
    "wall", "too_wide", "too_tall", "too_high", "too_steep", "brink", "jump_too_low", "jump_too_short"};

/// Explains a move along the horizontal unit vector `heading` that fell or hit a wall. It tries players of other sizes
/// there, and reports the smallest change that gets one past.
Obstacle find_obstacle(const CharacterController& controller, const MoveResult& result, const Vec3& heading);

/// Returns a text such as "Too wide for Door by 4 cm: the opening is 56 cm".
std::string describe(const Obstacle& obstacle, const PlayerCapsule& player, std::string_view name);

/// A way from the start to the goal, or to where the player is blocked.
struct Route : Way {
    /// Empty if the goal was reached.
    std::optional<Obstacle> obstacle;

    [[nodiscard]] bool reached() const { return !obstacle; }
};

/// Finds a way to the ground at or below `goal`. The player arrives when that point is within its radius. If there is
/// none, it follows the way of a capsule that is smaller and climbs better, or that jumps farther, until it is blocked.
/// Failing those, it gets as close as it can.
Result<Route> find_route(const CharacterController& controller, const CharacterPose& start, const Vec3& goal,
                         Progress* progress = nullptr);

}  // namespace hitlab
