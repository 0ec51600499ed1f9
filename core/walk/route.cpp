#include "core/walk/route.hpp"

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/geometry/polyline.hpp"
#include "core/walk/detections.hpp"
#include "core/walk/reach.hpp"

namespace hitlab {
namespace {

/// An unreachable goal makes the search visit every place. For the default player, this limit is 180,000 square metres.
constexpr std::size_t max_searched = 2'000'000;

/// Returns the ground under a goal, which may be given slightly below or above it.
Vec3 ground_under(const CharacterController& controller, const Vec3& goal) {
    const PlayerCapsule& player = controller.player();
    const Vec3 above = goal + upward * std::max(player.step, player.radius);
    const std::optional<Hit> ground =
        raycast(controller.world(), {above, -upward}, {player.layers, true, StartInside::report});
    return ground && ground->distance > 0 ? ground->point : goal;
}

/// Walks the last stretch, if the goal is a few steps away. Returns nothing if the player does not get there.
std::optional<CharacterPose> finish(const CharacterController& controller, const CharacterPose& from,
                                    const Vec3& goal) {
    const PlayerCapsule& player = controller.player();
    if (length(horizontal_part(goal - from.feet)) > 2.5 * player.radius) return std::nullopt;
    const CharacterPose end = controller.travel(from, goal).end;
    const Vec3 left = goal - end.feet;
    // In a corner the capsule stays 1.4 radii away. A line of sight tells that from the far side of a thin wall.
    if (length(horizontal_part(left)) > 1.5 * player.radius || std::abs(left.y) > std::max(player.step, player.radius))
        return std::nullopt;
    const Vec3 eye = end.feet + upward * (player.height - player.radius);
    if (any_hit(controller.world(), Ray::between(eye, goal + normalize(eye - goal) * (player.radius / 2)), 0,
                {player.layers, true}))
        return std::nullopt;
    return end;
}

/// Smooths a grid path by string pulling: from each corner, the player walks straight to the farthest place it can.
std::vector<Vec3> string_pulled(const CharacterController& controller, std::span<const CharacterPose> stances) {
    assert(!stances.empty());
    const double radius = controller.player().radius;
    std::vector<Vec3> path{stances[0].feet};
    for (std::size_t at = 0; at + 1 < stances.size();) {
        std::vector<Vec3> best{stances[at].feet};
        const auto walks_to = [&](std::size_t place) {
            std::vector<Vec3> trail{stances[at].feet};
            const MoveResult move = controller.travel(stances[at], stances[place].feet, LedgeMode::fall, &trail);
            const double straight = length(horizontal_part(stances[place].feet - stances[at].feet));
            double walked = 0;
            for (std::size_t i = 1; i < trail.size(); ++i) walked += length(horizontal_part(trail[i] - trail[i - 1]));
            const bool arrives = !move.fell && distance(move.end.feet, stances[place].feet) < 0.06 * radius;
            if (!arrives || (place > at + 1 && walked > straight + 0.05 * radius)) return false;
            best = std::move(trail);
            return true;
        };
        // This is an exponential search, followed by bisection.
        std::size_t good = at + 1, bad = stances.size();
        walks_to(good);
        for (std::size_t leap = 1; good + 1 < bad; leap *= 2) {
            const std::size_t place = bad == stances.size() ? std::min(good + leap, bad - 1) : (good + bad) / 2;
            (walks_to(place) ? good : bad) = place;
        }
        best.push_back(stances[good].feet);
        append_simplified(best, 0.002 * radius, path);
        at = good;
    }
    path.erase(std::ranges::unique(path).begin(), path.end());
    return path;
}

/// A path for the player to try: from a place that it reaches, along some further points.
struct Attempt {
    std::uint32_t place = 0;
    std::vector<Vec3> points;
};

/// Returns the attempt that best shows why the goal is unreachable: the path of a smaller capsule, if it has one.
Attempt likeliest_attempt(const CharacterController& controller, const Reach& reach, const Vec3& goal,
                          Progress* progress) {
    const PlayerCapsule& player = controller.player();
    const double height = std::max(0.6 * player.height, player.radius);
    const CharacterController nimble(controller.world(),
                                     {player.radius / 2, height, std::min(1.6 * player.step, height),
                                      std::max(player.slope, std::min(player.slope + 20, 70.0)), player.layers});
    const auto is_there = [&](const CharacterPose& stance) { return finish(nimble, stance, goal).has_value(); };
    if (const CharacterPose start = nimble.fall(reach.places()[0].stance.feet); start.is_grounded()) {
        // Its cells have a quarter of the area, and it may search a little over as much again beyond the obstacle.
        const std::size_t max_places = std::min(8 * reach.places().size() + 20'000, max_searched / 4);
        const Reach other = Reach::toward(nimble, start, goal, is_there, max_places, progress);
        const std::vector<CharacterPose> stances = other.path_to(other.arrival().value_or(0));
        Attempt attempt{0, {goal}};
        for (std::size_t i = stances.size(); other.arrival() && i-- > 0;) {
            if (const auto place = reach.place_near(stances[i].feet, 0, player.radius)) {
                attempt.place = *place;
                std::ranges::reverse(attempt.points);
                return attempt;
            }
            attempt.points.push_back(stances[i].feet);
        }
    }
    const auto nearest = std::ranges::min_element(
        reach.places(), {}, [&](const Reach::Place& place) { return length_squared(place.stance.feet - goal); });
    return {static_cast<std::uint32_t>(nearest - reach.places().begin()), {goal}};
}

/// Extends `stances` for as long as the player can follow the points, and returns the obstacle that stops it.
Obstacle follow_until_stopped(const CharacterController& controller, std::span<const Vec3> points,
                              std::vector<CharacterPose>& stances) {
    assert(!points.empty() && !stances.empty());
    const PlayerCapsule& player = controller.player();
    const Vec3& goal = points.back();
    Vec3 heading(1, 0, 0);
    MoveResult move{stances.back()};
    for (const Vec3& point : points) {
        const Vec3 ahead = horizontal_part(point - stances.back().feet);
        heading = normalize_or(ahead, heading);
        // The goal may lie directly above the player, behind the wall that it stands at.
        const double far =
            &point == &goal ? std::clamp(length(ahead), 3 * player.radius, 8 * player.radius) : length(ahead);
        move = controller.travel(stances.back(), stances.back().feet + heading * far);
        if (move.fell) break;
        if (move.end.feet.y > stances.back().feet.y - player.height / 2) stances.push_back(move.end);
        if (opposed_pair(move.walls) || distance(move.end.feet, point) > 3 * player.radius) break;
    }
    if (move.fell || !move.walls.empty()) return find_obstacle(controller, move, heading);

    // No wall touches the player, so the goal is on another storey, or beyond a ledge that it would drop from.
    const Ray sight = Ray::between(player.center(stances.back().feet), goal);
    const std::optional<Hit> between = raycast(controller.world(), sight, {player.layers, true});
    if (!between || between->distance > sight.max_distance - 1e-3 * player.radius)
        return find_obstacle(controller, {stances.back()}, heading);
    return {Obstacle::Kind::wall, between->object, between->point};
}

}  // namespace

double Route::length() const {
    double sum = 0;
    for (std::size_t i = 1; i < path.size(); ++i) sum += distance(path[i - 1], path[i]);
    return sum;
}

Result<Route> find_route(const CharacterController& controller, const CharacterPose& start, const Vec3& goal,
                         Progress* progress) {
    const ProfileScope scope("Find a route");
    const Vec3 spot = ground_under(controller, goal);
    const auto is_there = [&](const CharacterPose& stance) { return finish(controller, stance, spot).has_value(); };
    const Reach reach = Reach::toward(controller, start, spot, is_there, max_searched, progress);
    if (reach.arrival()) {
        std::vector<CharacterPose> stances = reach.path_to(*reach.arrival());
        stances.push_back(finish(controller, stances.back(), spot).value());
        return Route{string_pulled(controller, stances)};
    }
    if (!keep_going(progress, 0.5)) return fail("cancelled");
    if (reach.places().size() > max_searched)
        return fail("no path was found in {} square metres, which is the limit for a radius of {}",
                    with_commas(static_cast<std::size_t>(max_searched * square(reach.cell_size()))), reach.cell_size());

    const Attempt attempt = likeliest_attempt(controller, reach, spot, progress);
    std::vector<CharacterPose> stances = reach.path_to(attempt.place);
    const Obstacle obstacle = follow_until_stopped(controller, attempt.points, stances);
    return Route{string_pulled(controller, stances), obstacle};
}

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
