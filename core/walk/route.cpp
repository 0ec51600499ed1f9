#include "core/walk/route.hpp"

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/walk/region.hpp"
#include "core/walk/trial.hpp"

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

/// Searches toward a goal, for the player and for abler ones.
class RouteSearch {
public:
    RouteSearch(const CharacterController& controller, const CharacterPose& start, const Vec3& goal, Progress* progress)
        : controller_(controller),
          walker_(controller.crouched()),
          goal_(ground_under(controller, goal)),
          progress_(progress),
          reach_(controller, start, region_for(start.feet)) {}

    Result<Route> run() {
        if (const std::optional<std::uint32_t> arrival = search(controller_, reach_, max_searched)) {
            const CharacterPose last = finish(walker_, reach_.places()[*arrival].stance, goal_).value();
            return route_to(*arrival, &last);
        }
        if (!keep_going(progress_, 0.5)) return fail("cancelled");
        if (reach_.places().size() > max_searched)
            return fail("no path was found in {} square metres, which is the limit for a radius of {}",
                        with_commas(static_cast<std::size_t>(max_searched * square(player().radius))), player().radius);
        if (const std::optional<Attempt> attempt = attempt_of(nimble())) return follow(*attempt);
        if (const std::optional<Attempt> attempt = player().jump > 0 ? attempt_of(leaping()) : std::nullopt)
            return attempt->jump.speed > 0 ? explain_jump(*attempt) : follow(*attempt);
        const auto nearest = std::ranges::min_element(
            reach_.places(), {}, [&](const Reach::Place& place) { return length_squared(place.stance.feet - goal_); });
        return follow({static_cast<std::uint32_t>(nearest - reach_.places().begin()), {goal_}});
    }

private:
    /// What an abler player does from the last place that this one reaches: its further points, and its first move with
    /// what that lands on.
    struct Attempt {
        std::uint32_t place = 0;
        std::vector<Vec3> points;
        Leap jump;
        ObjectId landing = no_object;
    };

    [[nodiscard]] const PlayerCapsule& player() const { return controller_.player(); }

    [[nodiscard]] Aabb region_for(const Vec3& start) const {
        Aabb region = default_region(controller_, start);
        region.grow(default_region(controller_, goal_));
        return region;
    }

    [[nodiscard]] PlayerCapsule nimble() const {
        PlayerCapsule other = walker_.player();
        other.height = std::max(0.6 * other.height, other.radius);
        other.radius /= 2;
        other.crouch = 0;
        other.step = std::min(other.jump > 0 ? other.step : std::max(1.6 * other.step, other.radius), other.height);
        other.slope = std::max(other.slope, std::min(other.slope + 20, 70.0));
        other.steps_up = true;
        return other;
    }

    [[nodiscard]] PlayerCapsule leaping() const {
        PlayerCapsule other = player();
        other.jump = 2 * other.jump + other.height;
        other.speed *= 1.3;
        return other;
    }

    std::optional<std::uint32_t> search(const CharacterController& controller, Reach& reach, std::size_t limit) const {
        const CharacterController walker = controller.crouched();
        const auto is_there = [&](const CharacterPose& stance) { return finish(walker, stance, goal_).has_value(); };
        return reach.grow_toward(controller, goal_, is_there, limit, progress_);
    }

    [[nodiscard]] Result<Route> route_to(std::uint32_t place, const CharacterPose* last = nullptr) const {
        std::optional<Way> way = replay(controller_, reach_, reach_.path_to(place), last);
        if (!way) return fail("the player could not repeat the way that was found for it");
        return Route{*std::move(way)};
    }

    [[nodiscard]] std::optional<Attempt> attempt_of(const PlayerCapsule& abler) const {
        const CharacterController controller(controller_.world(), abler);
        const CharacterPose start = controller.fall(reach_.places()[0].stance.feet);
        if (!start.is_grounded() || !controller.has_ground_under(goal_)) return std::nullopt;
        // Its cells may have a quarter of the area, and it may search a little over as much again beyond the obstacle.
        Reach other(controller, start, reach_.region());
        const auto arrival = search(controller, other, std::min(8 * reach_.places().size() + 20'000, max_searched / 4));
        if (!arrival) return std::nullopt;
        const std::vector<std::uint32_t> path = other.path_to(*arrival);
        Attempt attempt{0, {goal_}};
        for (std::size_t i = path.size(); i-- > 0;) {
            const Vec3& feet = other.places()[path[i]].stance.feet;
            if (const auto place = reach_.place_near(feet, 0, player().radius)) {
                attempt.place = *place;
                if (i + 1 < path.size()) attempt.jump = other.move_between(path[i], path[i + 1]);
                break;
            }
            attempt.points.push_back(feet);
            attempt.landing = other.places()[path[i]].stance.ground.object;
        }
        std::ranges::reverse(attempt.points);
        return attempt;
    }

    /// Ends the route with the jump that fails, from the best place nearby, and finds by bisection what it lacks.
    [[nodiscard]] Result<Route> explain_jump(const Attempt& attempt) const {
        const Vec3& target = attempt.jump.target;
        CharacterPose from = reach_.places()[attempt.place].stance;
        const bool is_too_low = target.y > from.level + player().jump;
        HITLAB_TRY(route, route_to(attempt.place));
        std::vector<Vec3> trail{from.feet};
        const Vec3 stride = normalize_or(horizontal_part(target - from.feet), Vec3(0)) * (player().radius / 8);
        for (int i = 0; i < 64 && !is_too_low; ++i) {
            const MoveResult next = walker_.walk(from, stride);
            if (!next.end.is_grounded() || !next.walls.empty() || !walker_.has_ground_under(next.end.feet)) break;
            from = next.end;
            trail.push_back(from.feet);
        }
        route.add_trail(trail, 0.002 * player().radius);

        PlayerCapsule other = is_too_low ? leaping() : player();
        double& size = is_too_low ? other.jump : other.speed;
        const double own = is_too_low ? player().jump : player().speed;
        double fails = own, works = is_too_low ? other.jump : 8 * own;
        for (int halving = 0; halving < 14; ++halving) {
            size = (fails + works) / 2;
            const MoveResult move = CharacterController(controller_.world(), other).jump(from, target, other.speed);
            const bool lands = !move.fell && std::abs(move.end.level - target.y) < player().radius &&
                               distance(move.end.feet, target) < distance(move.end.feet, from.feet) + player().radius;
            (lands ? works : fails) = size;
        }
        const double seconds = is_too_low ? 1 : player().seconds_in_the_air(target.y - from.feet.y);
        route.obstacle = {is_too_low ? Obstacle::Kind::jump_too_low : Obstacle::Kind::jump_too_short, attempt.landing,
                          target, (works - own) * seconds};
        return route;
    }

    /// Has the player follow the attempt's points for as long as it can.
    [[nodiscard]] Result<Route> follow(const Attempt& attempt) const {
        HITLAB_TRY(route, route_to(attempt.place));
        const double radius = player().radius;
        CharacterPose now = reach_.places()[attempt.place].stance;
        Vec3 heading(1, 0, 0);
        MoveResult move{now};
        std::optional<Route> to_a_gap;
        for (const Vec3& point : attempt.points) {
            const Vec3 ahead = horizontal_part(point - now.feet);
            heading = normalize_or(ahead, heading);
            // The goal may lie directly above the player, behind the wall that it stands at.
            const double far =
                &point == &attempt.points.back() ? std::clamp(length(ahead), 3 * radius, 8 * radius) : length(ahead);
            std::vector<Vec3> trail{now.feet};
            move = walker_.travel(now, now.feet + heading * far, LedgeMode::fall, &trail);
            if (move.fell) break;
            if (move.end.feet.y > now.feet.y - player().height / 2) {
                now = move.end;
                route.add_trail(trail, 0.002 * radius);
            }
            // The grid can miss a passage that the player only just fits, which the slimmer one has then shown it.
            if (const std::optional<CharacterPose> last = finish(walker_, now, goal_)) {
                route.add_trail(std::vector{now.feet, last->feet}, 0.002 * radius);
                return route;
            }
            if (opposed_pair(move.walls) || distance(move.end.feet, point) > 3 * radius) break;
            if (const std::optional<Obstacle> gap = to_a_gap ? std::nullopt : narrow_gap_beside(move))
                to_a_gap.emplace(route).obstacle = gap;
        }
        route.obstacle =
            move.fell || !move.walls.empty() ? find_obstacle(walker_, move, heading) : obstacle_in_sight(now, heading);
        return route.obstacle->kind == Obstacle::Kind::wall && to_a_gap ? *to_a_gap : route;
    }

    /// A slimmer player's way may keep to one jamb of a door, so that following it never touches the other.
    [[nodiscard]] std::optional<Obstacle> narrow_gap_beside(const MoveResult& move) const {
        if (move.walls.empty()) return std::nullopt;
        const Vec3 inward = -normalize_or(horizontal_part(move.walls.back().normal), Vec3(0));
        for (const double side : {1, -1}) {
            const Vec3 heading = normalize_or(inward + cross(inward, upward) * (2 * side), inward);
            const MoveResult slide =
                walker_.travel(move.end, move.end.feet + heading * player().radius, LedgeMode::fall);
            if (!opposed_pair(slide.walls)) continue;
            const Obstacle obstacle = find_obstacle(walker_, slide, heading);
            if (obstacle.kind == Obstacle::Kind::too_wide) return obstacle;
        }
        return std::nullopt;
    }

    /// No wall touches the player, so the goal is on another storey, or beyond a ledge that it would drop from.
    [[nodiscard]] Obstacle obstacle_in_sight(const CharacterPose& from, const Vec3& heading) const {
        const Ray sight = Ray::between(walker_.player().center(from.feet), goal_);
        const std::optional<Hit> between = raycast(walker_.world(), sight, {player().layers, true});
        if (!between || between->distance > sight.max_distance - 1e-3 * player().radius)
            return find_obstacle(walker_, {from}, heading);
        return {Obstacle::Kind::wall, between->object, between->point};
    }

    const CharacterController& controller_;
    CharacterController walker_;
    Vec3 goal_;
    Progress* progress_;
    Reach reach_;
};

}  // namespace

Result<Route> find_route(const CharacterController& controller, const CharacterPose& start, const Vec3& goal,
                         Progress* progress) {
    const ProfileScope scope("Find a route");
    return RouteSearch(controller, start, goal, progress).run();
}

}  // namespace hitlab
