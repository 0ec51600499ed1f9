#include "core/base/text.hpp"
#include "core/walk/route.hpp"
#include "core/walk/trial.hpp"

namespace hitlab {

Obstacle find_obstacle(const CharacterController& controller, const MoveResult& result, const Vec3& heading) {
    using Kind = Obstacle::Kind;
    if (result.fell || result.walls.empty()) return {Kind::brink, result.end.ground.object, result.end.ground.point};
    const CharacterContact wall = std::ranges::min(
        result.walls, {}, [&](const CharacterContact& contact) { return dot(contact.normal, heading); });
    Obstacle obstacle{Kind::wall, wall.object, wall.point};
    const PlayerCapsule& player = controller.player();
    // The trial heads straight at the wall, or between the two walls that wedge the player.
    Vec3 inward = -normalize_or(horizontal_part(wall.normal), -heading);
    const auto sides = opposed_pair(result.walls);
    if (sides) inward = direction_between(*sides, heading);
    const SizeTrial trial{controller, result.end, inward, 2.5 * player.radius};
    if (trial.with(player).passed) return obstacle;

    struct Change {
        Kind kind;
        double PlayerCapsule::*size;
        double easiest;
        double scale;  ///< Converts a change of the size to the reported excess.
        double unit;   ///< Changes are compared as fractions of this.
    };
    const std::array changes{Change{Kind::too_steep, &PlayerCapsule::slope, 75, 1, 90},
                             Change{Kind::too_high, &PlayerCapsule::step, player.height, 1, player.height / 2},
                             Change{Kind::too_tall, &PlayerCapsule::height, 2 * player.radius, 1, player.height},
                             Change{Kind::too_wide, &PlayerCapsule::radius, player.radius / 4, 2, 4 * player.radius}};
    double min_change = infinity;
    for (const Change& change : changes) {
        if (change.kind == Kind::too_steep && player.slope >= change.easiest) continue;
        // A player that touches only one jamb is not too wide for the door.
        if (change.kind == Kind::too_wide && !sides) continue;
        const std::optional<double> limit = trial.limit_of(change.size, change.easiest);
        const double excess = std::abs(limit.value_or(infinity) - player.*change.size) * change.scale;
        if (!(excess / change.unit < min_change)) continue;
        min_change = excess / change.unit;
        obstacle.kind = change.kind;
        obstacle.excess = excess;
    }
    // A player in a corner touches walls that are not to blame.
    const auto blame = [&](const CharacterContact& contact) {
        return Obstacle{obstacle.kind, contact.object, contact.point, obstacle.excess};
    };
    const auto facing_up = [](const CharacterContact& contact) { return contact.normal.y; };
    const auto [lowest, highest] = std::ranges::minmax(result.walls, {}, facing_up);
    if (obstacle.kind == Kind::too_wide && sides)
        return blame(std::ranges::min(sides->first, sides->second, {}, &CharacterContact::object));
    if (obstacle.kind == Kind::too_tall && lowest.normal.y < -1e-3) return blame(lowest);
    if (obstacle.kind == Kind::too_steep && highest.normal.y > 1e-3) return blame(highest);
    return obstacle;
}

std::string describe(const Obstacle& obstacle, const PlayerCapsule& player, std::string_view name) {
    const double excess = obstacle.excess;
    const std::string by = format_metres(excess);
    switch (obstacle.kind) {
        case Obstacle::Kind::wall: break;
        case Obstacle::Kind::too_wide:
            return fmt::format("Too wide for {} by {}: the opening is {}", name, by,
                               format_metres(2 * player.radius - excess));
        case Obstacle::Kind::too_tall:
            return fmt::format("Too tall for {} by {}: the headroom is {}", name, by,
                               format_metres(player.crouched().height - excess));
        case Obstacle::Kind::too_high:
            return fmt::format("{} is too high by {}: it takes a step of {}", name, by,
                               format_metres(player.highest_step() + excess));
        case Obstacle::Kind::too_steep:
            return fmt::format("{} is too steep by {:.1f}°: it rises at {:.1f}°", name, excess, player.slope + excess);
        case Obstacle::Kind::jump_too_low:
            return fmt::format("The jump to {} is too low by {}: it takes one of {}", name, by,
                               format_metres(player.jump + excess));
        case Obstacle::Kind::jump_too_short: return fmt::format("The jump to {} falls short by {}", name, by);
        case Obstacle::Kind::brink: return fmt::format("The ground ends at the edge of {}", name);
    }
    return fmt::format("Stopped by {}", name);
}

}  // namespace hitlab
