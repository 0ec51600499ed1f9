// Openings that are too narrow to get through, and edges that are too open.

#include "core/walk/sightings.hpp"
#include "core/walk/trial.hpp"

namespace hitlab {

std::optional<Reach::Stop> wedge_beyond(const Survey& survey, const Reach::Stop& stop) {
    MoveResult stride = stop.stride;
    // Head-on, a flat wall leads nowhere.
    if (!opposed_pair(stride.walls)) {
        if (dot(stride.walls.back().normal, stop.heading) < -0.9999) return std::nullopt;
        stride = survey.walker.walk(stride.end, stop.heading * (1.5 * survey.player().radius));
    }
    const auto sides = opposed_pair(stride.walls);
    if (!sides || !stride.end.is_grounded()) return std::nullopt;
    return Reach::Stop{{stride.end, {sides->first, sides->second}}, way_between(*sides, stop.heading)};
}

void sight_narrow(const Survey& survey, const Reach::Stop& wedge, Sightings& found) {
    const PlayerCapsule& player = survey.player();
    // A passage that goes on for this long is an opening, wherever it ends.
    const SizeTrial trial{survey.walker, wedge.stride.end, wedge.heading, 30 * player.radius};
    const std::optional<double> widest = trial.limit_of(&PlayerCapsule::radius, 0.5005 * player.radius);
    if (!widest || trial.with(player).passed) return;

    PlayerCapsule other = player;
    other.radius = std::min(*widest + 1e-3 * player.radius, player.radius);
    const MoveResult stuck = trial.with(other).end;
    other.radius = *widest - 1e-3 * player.radius;
    const Vec3 beyond = trial.with(other).end.end.feet;
    const auto [left, right] =
        opposed_pair(stuck.walls).value_or(std::pair(wedge.stride.walls[0], wedge.stride.walls[1]));
    // On the floor between them, where there is one.
    const Vec3 middle = level_part(left.point + right.point) * 0.5 + upward * wedge.stride.end.level;
    const Ray down{middle + upward * player.radius, -upward, player.height / 2};
    const Vec3 point = survey.collider_along(down).value_or(Hit{.point = middle}).point;
    found.push_back(
        {FindingKind::narrow, point, 2 * *widest, {left.object, right.object}, wedge.stride.end.feet, beyond});

    const CharacterController believer = survey.believer();
    const Stance start = believer.fall(trial.from.feet + upward * player.step, 2 * player.step + player.radius);
    const double through = dot(beyond - start.feet, wedge.heading);
    const Stance end = believer.travel(start, beyond, Brink::hover).end;
    found.back().looks_passable = dot(end.feet - start.feet, wedge.heading) > through - 0.1 * player.radius;
}

void sight_fall(const Survey& survey, const Reach::Stop& stop, Sightings& found) {
    // The last pace before the fall hangs on the very edge.
    Stance last = stop.stride.end;
    for (int pace = 0; pace < 16; ++pace) {
        const Stance next = survey.walker.walk(last, stop.heading * (survey.player().radius / 4)).end;
        if (!next.is_grounded()) break;
        last = next;
    }
    found.push_back({FindingKind::fall, last.ground.point, 0, {last.ground.object, no_object}, stop.stride.end.feet});
}

double length_of_edge(const Survey& survey, std::span<const Vec3> spots) {
    // Prim's shortest tree through the spots follows the edge round its corners.
    std::vector<double> gap(spots.size(), infinity);
    std::vector<std::size_t> nearest(spots.size()), links(spots.size());
    std::vector<bool> is_joined(spots.size());
    double total = 0;
    for (std::size_t at = 0, joined = 1; joined < spots.size(); ++joined) {
        is_joined[at] = true;
        std::size_t next = at;
        for (std::size_t i = 0; i < spots.size(); ++i) {
            if (is_joined[i]) continue;
            if (const double way = length_squared(spots[i] - spots[at]); way < gap[i]) {
                gap[i] = way;
                nearest[i] = at;
            }
            if (next == at || gap[i] < gap[next]) next = i;
        }
        total += std::sqrt(gap[next]);
        ++links[next];
        if (links[nearest[next]]++ == 0) nearest[nearest[next]] = next;
        at = next;
    }
    // Each end goes on to the wall that kept the player from it, or else by half the spacing.
    const PlayerCapsule& player = survey.player();
    for (std::size_t i = 0; i < spots.size(); ++i) {
        if (links[i] != 1) continue;
        const Ray onward{spots[i] + upward * (player.step + player.radius), spots[i] - spots[nearest[i]],
                         2.5 * player.radius};
        total += survey.collider_along(onward).value_or(Hit{player.radius / 2}).distance;
    }
    return spots.size() > 1 ? total : 2 * player.radius;
}

}  // namespace hitlab
