#pragma once

#include "core/walk/walker.hpp"

namespace hitlab {

/// What stops a player, and what would get it past.
struct Obstacle {
    enum class Kind : std::uint8_t { wall, too_wide, too_tall, too_high, too_steep, brink };

    Kind kind = Kind::wall;
    ObjectId object = no_object;  ///< At a brink, the last ground.
    Vec3 point{0};
    /// By how much the player is too wide or too tall, or the lip too high; or the degrees by which it is too steep.
    double excess = 0;
};
inline constexpr std::array<std::string_view, 6> obstacle_kind_names{"wall",     "too_wide",  "too_tall",
                                                                     "too_high", "too_steep", "brink"};

/// For a stride along the level unit vector `heading` that fell, or met a wall. It tries players of other sizes there,
/// and names the least change that gets one past.
Obstacle what_stops(const CharacterController& walker, const MoveResult& stride, const Vec3& heading);

/// As "Too wide for Door by 4 cm: the opening is 56 cm".
std::string describe(const Obstacle& obstacle, const PlayerCapsule& player, std::string_view name);

}  // namespace hitlab
