#include <queue>

#include "core/walk/check/detections.hpp"
#include "core/walk/trial.hpp"

namespace hitlab {
namespace {

// These are in radii.
/// A passage of this length counts as an opening, wherever it ends.
constexpr double longest_passage = 30;
/// A way round is short if it takes at most this, and twice the passage's length.
constexpr double short_detour = 17;
constexpr double thinnest_player = 0.5005;
/// What an opening leads to must have this many places, which is a square metre for the default player.
constexpr std::size_t min_places_beyond = 12;

bool has_short_way(const Reach& reach, std::uint32_t from, std::uint32_t to, double limit) {
    std::unordered_map<std::uint32_t, double> walked{{from, 0}};
    std::priority_queue<std::pair<double, std::uint32_t>> queue;
    const auto feet = [&](std::uint32_t place) { return reach.places()[place].stance.feet; };
    for (queue.emplace(0, from); !queue.empty();) {
        const std::uint32_t place = queue.top().second;
        if (place == to) return true;
        queue.pop();
        reach.for_each_next(place, [&](std::uint32_t next, bool) {
            const double length = walked[place] + distance(feet(place), feet(next));
            const double at_least = length + distance(feet(next), feet(to));
            if (at_least > limit || length >= walked.try_emplace(next, infinity).first->second) return;
            walked[next] = length;
            queue.emplace(-at_least, next);
        });
    }
    return false;
}

SizeTrial trial_at(const LevelCheckContext& context, const CharacterPose& stance, const Vec3& heading) {
    return {context.walker, stance, heading, longest_passage * context.player().radius};
}

PlayerCapsule with_radius(PlayerCapsule player, double radius) {
    player.radius = radius;
    return player;
}

}  // namespace

std::optional<Reach::Stop> wedge_beyond(const LevelCheckContext& context, const Reach::Stop& stop) {
    assert(!stop.result.walls.empty());
    MoveResult result = stop.result;
    if (!opposed_pair(result.walls)) {
        // In front of an opening, the player's middle does not face the wall that it touches.
        const auto ahead = context.collider_along(
            {context.player().center(result.end.feet), stop.heading, 2 * context.player().radius});
        if (ahead && dot(ahead->normal, result.walls.back().normal) > 0.9) return std::nullopt;
        result = context.walker.walk(result.end, stop.heading * (1.5 * context.player().radius));
    }
    const auto sides = opposed_pair(result.walls);
    if (!sides || !result.end.is_grounded()) return std::nullopt;
    return Reach::Stop{
        {result.end, {sides->first, sides->second}}, direction_between(*sides, stop.heading), stop.place};
}

void detect_narrow_opening(const LevelCheckContext& context, const Reach::Stop& wedge, Detections& found) {
    assert(wedge.result.walls.size() == 2);
    const PlayerCapsule& player = context.player();
    const CharacterPose& stance = wedge.result.end;
    const SizeTrial::Outcome thin =
        trial_at(context, stance, wedge.heading).with(with_radius(player, thinnest_player * player.radius));
    if (!thin.passed) return;
    const CharacterContact &left = wedge.result.walls[0], &right = wedge.result.walls[1];
    // What leads only to a drop must be a door, and not a gap in a railing.
    const auto has_jambs_at = [&](double ahead) {
        const Vec3 head = stance.feet + upward * (0.7 * player.height) + wedge.heading * (ahead * player.radius);
        const Vec3 aside = cross(wedge.heading, upward) * (1.5 * player.radius);
        return !context.is_clear(head, head + aside) && !context.is_clear(head, head - aside);
    };
    const bool drops = !thin.end.end.is_grounded() || thin.end.end.feet.y < stance.feet.y - player.height / 2;
    if (drops && std::ranges::none_of(std::array{0.3, 0.6, 0.9, 1.2, 1.5}, has_jambs_at)) return;
    found.push_back({.kind = FindingKind::narrow,
                     .point = horizontal_part(left.point + right.point) * 0.5 + upward * stance.level,
                     .objects = {left.object, right.object},
                     .seen_from = context.feet_at(wedge.place),
                     .far_end = thin.end.end.feet,
                     .stand = stance.feet,
                     .toward = stance.feet + wedge.heading * (3 * player.radius)});
}

bool is_worth_passing(const LevelCheckContext& context, const Detection& opening) {
    const double radius = context.player().radius;
    const Vec3 onward = normalize(horizontal_part(opening.toward - opening.stand));
    const CharacterPose exit = context.walker.fall(opening.far_end + upward * (radius / 16));
    if (!exit.is_grounded()) return true;
    if (!context.walker.fits(exit.feet)) return false;
    const CharacterPose beyond = context.walker.travel(exit, exit.feet + onward * (1.5 * radius)).end;
    const std::optional<std::uint32_t> here = context.reach.place_near(opening.seen_from, 0, radius / 8);
    const std::optional<std::uint32_t> there = context.reach.place_near(beyond.feet, 1, radius);
    const auto is_beyond = [&](std::uint32_t place) {
        return distance(context.walker.travel(beyond, context.feet_at(place)).end.feet, context.feet_at(place)) <
               radius / 2;
    };
    if (here && there && is_beyond(*there))
        return !has_short_way(context.reach, *here, *there,
                              short_detour * radius + 2 * distance(opening.stand, opening.far_end));
    PlayerCapsule grounded = context.player();
    grounded.jump = 0;
    const CharacterController walker(context.colliders(), grounded);
    Reach room(walker, exit);
    return room.grow(walker, 4 * min_places_beyond, nullptr) &&
           std::ranges::count_if(room.places(), &Reach::Place::is_firm) >= std::ptrdiff_t{min_places_beyond};
}

bool measure_opening(const LevelCheckContext& context, const Detection& opening, const CharacterPose& stance,
                     LevelFinding& finding) {
    const PlayerCapsule& player = context.player();
    const Vec3 heading = normalize(horizontal_part(opening.toward - opening.stand));
    const SizeTrial trial = trial_at(context, stance, heading);
    const std::optional<double> widest = trial.limit_of(&PlayerCapsule::radius, thinnest_player * player.radius);
    if (!widest || trial.with(player).passed) return false;
    const MoveResult stuck =
        trial.with(with_radius(player, std::min(*widest + 1e-3 * player.radius, player.radius))).end;
    const auto sides = opposed_pair(stuck.walls);
    // A thinner player also gets over some things better, but then no two sides face each other.
    if (!sides || dot(sides->first.normal, sides->second.normal) > -0.5) return false;
    const auto& [left, right] = *sides;
    const Vec3 middle = horizontal_part(left.point + right.point) * 0.5 + upward * stuck.end.level;
    finding.point = context.collider_along({middle + upward * player.radius, -upward, player.height / 2})
                        .value_or(Hit{.point = middle})
                        .point;
    finding.spots.push_back(finding.point);
    finding.size = 2 * *widest;
    finding.parts = {{left.object, left.part}, {right.object, right.part}};
    finding.objects = {left.object};
    if (right.object != left.object) finding.objects.push_back(right.object);

    const CharacterController visual = context.visual_controller();
    const CharacterPose start = visual.fall(stance.feet + upward * player.step, 2 * player.step + player.radius);
    const CharacterPose end = visual.travel(start, opening.far_end, LedgeMode::hover).end;
    finding.looks_passable = dot(end.feet - opening.far_end, heading) > -0.1 * player.radius;
    return true;
}

}  // namespace hitlab
