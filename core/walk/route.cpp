#include "core/walk/route.hpp"

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/geometry/polyline.hpp"
#include "core/walk/reach.hpp"
#include "core/walk/trial.hpp"

namespace hitlab {
namespace {

/// A goal that cannot be reached takes a visit to every place. With the usual player, these are 180,000 square metres.
constexpr std::size_t max_searched = 2'000'000;

/// A goal may be given a little sunk in the ground, or above it.
Vec3 ground_under(const CharacterController& walker, const Vec3& goal) {
    const PlayerCapsule& player = walker.player();
    const Vec3 above = goal + upward * std::max(player.step, player.radius);
    const std::optional<Hit> ground =
        raycast(walker.world(), {above, -upward}, {player.layers, true, StartInside::report});
    return ground && ground->distance > 0 ? ground->point : goal;
}

/// The last stretch, if the goal is a few paces off and the player gets to it.
std::optional<Stance> finish(const CharacterController& walker, const Stance& from, const Vec3& goal) {
    const PlayerCapsule& player = walker.player();
    if (length(level_part(goal - from.feet)) > 2.5 * player.radius) return std::nullopt;
    const Stance end = walker.travel(from, goal).end;
    const Vec3 left = goal - end.feet;
    // In a corner it stays 1.4 radii away. The sight line tells that from the far side of a thin wall.
    if (length(level_part(left)) > 1.5 * player.radius || std::abs(left.y) > std::max(player.step, player.radius))
        return std::nullopt;
    const Vec3 eye = end.feet + upward * (player.height - player.radius);
    if (any_hit(walker.world(), Ray::between(eye, goal + normalize(eye - goal) * (player.radius / 2)), 0,
                {player.layers, true}))
        return std::nullopt;
    return end;
}

/// Pulls a way over the grid tight: from each corner it walks straight to the farthest place that it can.
std::vector<Vec3> pulled_tight(const CharacterController& walker, std::span<const Stance> way) {
    const double radius = walker.player().radius;
    std::vector<Vec3> path{way[0].feet};
    for (std::size_t at = 0; at + 1 < way.size();) {
        std::vector<Vec3> best{way[at].feet};
        const auto walks_to = [&](std::size_t place) {
            std::vector<Vec3> trail{way[at].feet};
            const MoveResult stride = walker.travel(way[at], way[place].feet, Brink::fall, &trail);
            const double straight = length(level_part(way[place].feet - way[at].feet));
            double walked = 0;
            for (std::size_t i = 1; i < trail.size(); ++i) walked += length(level_part(trail[i] - trail[i - 1]));
            const bool arrives = !stride.fell && distance(stride.end.feet, way[place].feet) < 0.06 * radius;
            if (!arrives || (place > at + 1 && walked > straight + 0.05 * radius)) return false;
            best = std::move(trail);
            return true;
        };
        // Doubling until it fails, and then halving.
        std::size_t good = at + 1, bad = way.size();
        walks_to(good);
        for (std::size_t leap = 1; good + 1 < bad; leap *= 2) {
            const std::size_t place = bad == way.size() ? std::min(good + leap, bad - 1) : (good + bad) / 2;
            (walks_to(place) ? good : bad) = place;
        }
        best.push_back(way[good].feet);
        append_simplified(best, 0.002 * radius, path);
        at = good;
    }
    path.erase(std::ranges::unique(path).begin(), path.end());
    return path;
}

/// A way that the player would like to take: from a place that it reaches, on along some points.
struct Attempt {
    std::uint32_t place = 0;
    std::vector<Vec3> points;
};

/// What best shows why the player cannot get to the goal.
Attempt likeliest_attempt(const CharacterController& walker, const Reach& reach, const Vec3& goal, Progress* progress) {
    const PlayerCapsule& player = walker.player();
    const double height = std::max(0.6 * player.height, player.radius);
    const CharacterController nimble(walker.world(),
                                     {player.radius / 2, height, std::min(1.6 * player.step, height),
                                      std::max(player.slope, std::min(player.slope + 20, 70.0)), player.layers});
    const auto is_there = [&](const Stance& stance) { return finish(nimble, stance, goal).has_value(); };
    if (const Stance start = nimble.fall(reach.places()[0].stance.feet); start.is_grounded()) {
        // Its cells are a quarter the size. Beyond the obstacle it gets as much room again, and a little more.
        const std::size_t most = std::min(8 * reach.places().size() + 20'000, max_searched / 4);
        const Reach other = Reach::toward(nimble, start, goal, is_there, most, progress);
        const std::vector<Stance> way = other.way_to(other.arrival().value_or(0));
        Attempt attempt{0, {goal}};
        for (std::size_t i = way.size(); other.arrival() && i-- > 0;) {
            if (const auto place = reach.place_near(way[i].feet, 0, player.radius)) {
                attempt.place = *place;
                std::ranges::reverse(attempt.points);
                return attempt;
            }
            attempt.points.push_back(way[i].feet);
        }
    }
    const auto nearest = std::ranges::min_element(
        reach.places(), {}, [&](const Reach::Place& place) { return length_squared(place.stance.feet - goal); });
    return {static_cast<std::uint32_t>(nearest - reach.places().begin()), {goal}};
}

/// Adds to `way` as far as the player follows the points, and says what then holds it.
Obstacle follow_until_stopped(const CharacterController& walker, std::span<const Vec3> points,
                              std::vector<Stance>& way) {
    const PlayerCapsule& player = walker.player();
    const Vec3& goal = points.back();
    Vec3 heading(1, 0, 0);
    MoveResult stride{way.back()};
    for (const Vec3& point : points) {
        const Vec3 ahead = level_part(point - way.back().feet);
        heading = normalize_or(ahead, heading);
        // The goal may lie right above it, behind the wall that it stands at.
        const double far =
            &point == &goal ? std::clamp(length(ahead), 3 * player.radius, 8 * player.radius) : length(ahead);
        stride = walker.travel(way.back(), way.back().feet + heading * far);
        if (stride.fell) break;
        if (stride.end.feet.y > way.back().feet.y - player.height / 2) way.push_back(stride.end);
        if (opposed_pair(stride.walls) || distance(stride.end.feet, point) > 3 * player.radius) break;
    }
    if (stride.fell || !stride.walls.empty()) return what_stops(walker, stride, heading);

    // Nothing is beside it, so the goal is on another storey, or beyond a ledge that it would drop from.
    const Ray sight = Ray::between(player.center(way.back().feet), goal);
    const std::optional<Hit> between = raycast(walker.world(), sight, {player.layers, true});
    if (!between || between->distance > sight.max_distance - 1e-3 * player.radius)
        return what_stops(walker, {way.back()}, heading);
    return {Obstacle::Kind::wall, between->object, between->point};
}

}  // namespace

double Route::length() const {
    double sum = 0;
    for (std::size_t i = 1; i < path.size(); ++i) sum += distance(path[i - 1], path[i]);
    return sum;
}

Result<Route> find_route(const CharacterController& walker, const Stance& start, const Vec3& goal, Progress* progress) {
    const ProfileScope scope("Find a route");
    const Vec3 spot = ground_under(walker, goal);
    const auto is_there = [&](const Stance& stance) { return finish(walker, stance, spot).has_value(); };
    const Reach reach = Reach::toward(walker, start, spot, is_there, max_searched, progress);
    if (reach.arrival()) {
        std::vector<Stance> way = reach.way_to(*reach.arrival());
        way.push_back(finish(walker, way.back(), spot).value());
        return Route{pulled_tight(walker, way)};
    }
    if (!keep_going(progress, 0.5)) return fail("cancelled");
    if (reach.places().size() > max_searched)
        return fail("no way was found in {} square metres, which is the limit for a radius of {}",
                    with_commas(static_cast<std::size_t>(max_searched * square(reach.cell_size()))), reach.cell_size());

    const Attempt attempt = likeliest_attempt(walker, reach, spot, progress);
    std::vector<Stance> way = reach.way_to(attempt.place);
    const Obstacle obstacle = follow_until_stopped(walker, attempt.points, way);
    return Route{pulled_tight(walker, way), obstacle};
}

}  // namespace hitlab
