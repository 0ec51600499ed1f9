#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

/// Games with jumps have edges on purpose, but not where the floor seems to go on.
Severity severity_of_fall(const LevelCheckContext& context, const Vec3& beyond) {
    const PlayerCapsule& player = context.player();
    const Ray down{beyond + upward * player.radius, -upward, 2 * player.radius + player.step};
    const std::optional<Hit> floor = raycast(context.surfaces, down, {all_layers});
    const bool is_deceiving =
        floor && !closest_point(context.colliders(), floor->point, player.radius / 2, player.layers);
    return player.jump == 0 || is_deceiving ? Severity::error : Severity::warning;
}

}  // namespace

void detect_fall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    assert(stop.result.fell);
    const double radius = context.player().radius;
    // The last step before the fall has its contact on the edge itself.
    CharacterPose last = stop.result.end;
    for (int step = 0; step < 16; ++step) {
        const CharacterPose next = context.walker.walk(last, stop.heading * (radius / 4)).end;
        if (!next.is_grounded()) break;
        last = next;
    }
    const Vec3 beyond = horizontal_part(stop.target) + upward * last.level;
    found.push_back({.kind = FindingKind::fall,
                     .severity = severity_of_fall(context, beyond + stop.heading * radius),
                     .point = last.ground.point,
                     .objects = {last.ground.object, no_object},
                     .seen_from = context.feet_at(stop.place),
                     .far_end = beyond,
                     .toward = stop.target});
}

void detect_fall_over(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    const PlayerCapsule& player = context.jumper.player();
    const CharacterContact& wall = stop.result.walls.back();
    const CharacterPose& stance = stop.result.end;
    const Vec3 inward = -normalize_or(horizontal_part(wall.normal), -stop.heading);
    const Vec3 top = stance.feet + upward * (player.jump + player.radius), beyond = top + inward * (4 * player.radius);
    if (!stance.is_grounded() || !context.is_clear(top, beyond) || context.collider_along({beyond, -upward})) return;
    const Vec3 toward = stance.feet + inward * (4 * player.radius);
    if (!context.jumper.fits(stance.feet) || !context.jumper.jump(stance, toward, player.speed).fell) return;
    const Vec3 over = top + inward * (1.05 * player.radius);
    found.push_back(
        {.kind = FindingKind::fall,
         .point =
             context.collider_along({over, -upward, top.y - stance.feet.y}).value_or(Hit{.point = wall.point}).point,
         .objects = {wall.object, no_object},
         .seen_from = context.feet_at(stop.place),
         .stand = stance.feet,
         .toward = toward,
         .jump_speed = player.speed});
}

double length_of_edge(const LevelCheckContext& context, std::span<const Vec3> spots) {
    assert(!spots.empty());
    // A minimum spanning tree of the spots (Prim's algorithm) follows the edge around its corners.
    std::vector<double> gap(spots.size(), infinity);
    std::vector<std::size_t> nearest(spots.size()), links(spots.size());
    std::vector<bool> is_joined(spots.size());
    double total = 0;
    for (std::size_t at = 0, joined = 1; joined < spots.size(); ++joined) {
        is_joined[at] = true;
        std::size_t next = at;
        for (std::size_t i = 0; i < spots.size(); ++i) {
            if (is_joined[i]) continue;
            if (const double squared = length_squared(spots[i] - spots[at]); squared < gap[i]) {
                gap[i] = squared;
                nearest[i] = at;
            }
            if (next == at || gap[i] < gap[next]) next = i;
        }
        total += std::sqrt(gap[next]);
        ++links[next];
        if (links[nearest[next]]++ == 0) nearest[nearest[next]] = next;
        at = next;
    }
    // Each end is extended to the wall that kept the player from it, or else by half the spacing.
    const PlayerCapsule& player = context.player();
    for (std::size_t i = 0; i < spots.size(); ++i) {
        if (links[i] != 1) continue;
        const Ray onward{spots[i] + upward * (player.step + player.radius), spots[i] - spots[nearest[i]],
                         2.5 * player.radius};
        total += context.collider_along(onward).value_or(Hit{player.radius / 2}).distance;
    }
    return spots.size() > 1 ? total : 2 * player.radius;
}

}  // namespace hitlab
