#include "core/walk/obstacle.hpp"

#include "core/base/text.hpp"
#include "core/walk/trial.hpp"

namespace hitlab {

Obstacle what_stops(const CharacterController& walker, const MoveResult& stride, const Vec3& heading) {
    using Kind = Obstacle::Kind;
    if (stride.fell || stride.walls.empty()) return {Kind::brink, stride.end.ground.object, stride.end.ground.point};
    const Bump wall = std::ranges::min(stride.walls, {}, [&](const Bump& bump) { return dot(bump.normal, heading); });
    Obstacle obstacle{Kind::wall, wall.object, wall.point};
    const PlayerCapsule& player = walker.player();
    // Straight at the wall, or between the two that hold it.
    Vec3 inward = -normalize_or(level_part(wall.normal), -heading);
    const auto sides = opposed_pair(stride.walls);
    if (sides) inward = way_between(*sides, heading);
    const SizeTrial trial{walker, stride.end, inward, 2.5 * player.radius};
    if (trial.with(player).passed) return obstacle;

    struct Change {
        Kind kind;
        double PlayerCapsule::*size;
        double easiest;
        double scale;  ///< From the size to the excess.
        double much;   ///< Changes are compared as shares of this.
    };
    const std::array changes{Change{Kind::too_steep, &PlayerCapsule::slope, 75, 1, 90},
                             Change{Kind::too_high, &PlayerCapsule::step, player.height, 1, player.height / 2},
                             Change{Kind::too_tall, &PlayerCapsule::height, 2 * player.radius, 1, player.height},
                             Change{Kind::too_wide, &PlayerCapsule::radius, player.radius / 4, 2, 4 * player.radius}};
    double least = infinity;
    for (const Change& change : changes) {
        if (change.kind == Kind::too_steep && player.slope >= change.easiest) continue;
        // One that only clips a jamb is not too wide for the door.
        if (change.kind == Kind::too_wide && !sides) continue;
        const std::optional<double> limit = trial.limit_of(change.size, change.easiest);
        const double excess = std::abs(limit.value_or(infinity) - player.*change.size) * change.scale;
        if (!(excess / change.much < least)) continue;
        least = excess / change.much;
        obstacle.kind = change.kind;
        obstacle.excess = excess;
    }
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
                               format_metres(player.height - excess));
        case Obstacle::Kind::too_high:
            return fmt::format("{} is too high by {}: it takes a step of {}", name, by,
                               format_metres(player.step + excess));
        case Obstacle::Kind::too_steep:
            return fmt::format("{} is too steep by {:.1f}°: it rises at {:.1f}°", name, excess, player.slope + excess);
        case Obstacle::Kind::brink: return fmt::format("The ground ends at the edge of {}", name);
    }
    return fmt::format("Stopped by {}", name);
}

}  // namespace hitlab
