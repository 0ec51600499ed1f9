// Detects openings that are too narrow for the player, and edges that it can fall off.

#include "core/walk/detections.hpp"

namespace hitlab {

std::optional<Reach::Stop> wedge_beyond(const LevelCheckContext& context, const Reach::Stop& stop) {
    assert(!stop.result.walls.empty());
    MoveResult result = stop.result;
    // A player that hits a flat wall head-on cannot slide into a wedge.
    if (!opposed_pair(result.walls)) {
        if (dot(result.walls.back().normal, stop.heading) < -0.9999) return std::nullopt;
        result = context.controller.walk(result.end, stop.heading * (1.5 * context.player().radius));
    }
    const auto sides = opposed_pair(result.walls);
    if (!sides || !result.end.is_grounded()) return std::nullopt;
    return Reach::Stop{{result.end, {sides->first, sides->second}}, direction_between(*sides, stop.heading)};
}

void detect_narrow_opening(const LevelCheckContext& context, const Reach::Stop& wedge, Detections& found) {
    assert(wedge.result.walls.size() == 2);
    const PlayerCapsule& player = context.player();
    // A passage of this length counts as an opening, wherever it ends.
    const SizeTrial trial{context.controller, wedge.result.end, wedge.heading, 30 * player.radius};
    const std::optional<double> widest = trial.limit_of(&PlayerCapsule::radius, 0.5005 * player.radius);
    if (!widest || trial.with(player).passed) return;

    PlayerCapsule other = player;
    other.radius = std::min(*widest + 1e-3 * player.radius, player.radius);
    const MoveResult stuck = trial.with(other).end;
    other.radius = *widest - 1e-3 * player.radius;
    const Vec3 beyond = trial.with(other).end.end.feet;
    const auto [left, right] =
        opposed_pair(stuck.walls).value_or(std::pair(wedge.result.walls[0], wedge.result.walls[1]));
    // The finding is placed on the floor between the two sides, if there is one.
    const Vec3 middle = horizontal_part(left.point + right.point) * 0.5 + upward * wedge.result.end.level;
    const Ray down{middle + upward * player.radius, -upward, player.height / 2};
    const Vec3 point = context.collider_along(down).value_or(Hit{.point = middle}).point;
    found.push_back(
        {FindingKind::narrow, point, 2 * *widest, {left.object, right.object}, wedge.result.end.feet, beyond});

    const CharacterController visual_controller = context.visual_controller();
    const CharacterPose start =
        visual_controller.fall(trial.from.feet + upward * player.step, 2 * player.step + player.radius);
    const double through = dot(beyond - start.feet, wedge.heading);
    const CharacterPose end = visual_controller.travel(start, beyond, LedgeMode::hover).end;
    found.back().looks_passable = dot(end.feet - start.feet, wedge.heading) > through - 0.1 * player.radius;
}

void detect_fall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    assert(stop.result.fell);
    // The last step before the fall has its contact on the edge itself.
    CharacterPose last = stop.result.end;
    for (int step = 0; step < 16; ++step) {
        const CharacterPose next = context.controller.walk(last, stop.heading * (context.player().radius / 4)).end;
        if (!next.is_grounded()) break;
        last = next;
    }
    found.push_back({FindingKind::fall, last.ground.point, 0, {last.ground.object, no_object}, stop.result.end.feet});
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
