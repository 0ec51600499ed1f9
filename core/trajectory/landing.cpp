#include "core/trajectory/landing.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/query/enclosure.hpp"
#include "core/trajectory/aim.hpp"

// Where a throw ends is smooth in its direction only between the edges that it may hit, so no solver finds it. The
// search throws in many directions, improves the nearest, and ranks those that arrive by throws with errors.

namespace hitlab {
namespace {

constexpr double one_degree = pi / 180;
/// The throws with errors that give a share, which is then good to about 3 in 100.
constexpr std::size_t share_throws = 256;
constexpr std::size_t max_landings = 5;
/// Throws whose directions are closer than this are the same throw.
constexpr double distinct_angle = 6 * one_degree;

struct LandingEffort {
    /// The steps in pitch toward the goal, and the number of directions all round.
    double pitch_step;
    int all_round;
    /// How many of those are improved, for how many rounds, and how many throws with errors then rank each.
    std::size_t improved;
    int rounds;
    std::size_t trials;
};
constexpr LandingEffort full_effort{1.5 * one_degree, 1200, 24, 8, 32}, quick_effort{7 * one_degree, 32, 2, 4, 24};

class ThrowsToward {
public:
    struct Try {
        Vec3 direction{0};
        double miss = infinity;
        double share = 0;
    };

    ThrowsToward(const World& world, const ThrowSetup& setup, const SpreadOptions& errors, const LandingEffort& effort)
        : world_(world), setup_(setup), goal_(setup.goal.value_or(Sphere())), errors_(errors), effort_(effort) {}

    /// Returns a fan in the upright plane through the goal, and directions all round for throws off a wall.
    [[nodiscard]] std::vector<Try> first_tries() const {
        const Vec3 up = normalize_or(-setup_.options.gravity, upward), offset = goal_.center - setup_.from;
        const Vec3 ahead = normalize_or(offset - up * dot(offset, up), basis_around(up)[0]);
        std::vector<Try> tries;
        for (int i = 0; i * effort_.pitch_step < pi; ++i) {
            const double pitch = pi / 2 - i * effort_.pitch_step;
            tries.push_back({ahead * std::cos(pitch) + up * std::sin(pitch)});
        }
        // Each start has its own turn, so that neighbours try different ways.
        const Quat turn = Random(std::bit_cast<std::uint64_t>(offset.x + pi * offset.z)).rotation();
        for (const Vec3& direction : even_directions(effort_.all_round)) tries.push_back({turn * direction});
        return tries;
    }

    [[nodiscard]] double miss_of(const Vec3& direction) const { return miss_with(along(direction).velocity()); }

    /// Returns the tries that are worth improving: the nearest, and no two alike.
    [[nodiscard]] std::vector<Try> promising(std::vector<Try> tries) const {
        std::ranges::stable_sort(tries, {}, &Try::miss);
        return distinct(tries, effort_.improved);
    }

    [[nodiscard]] Try improved(Try best) const {
        double step = effort_.pitch_step * 1.5;
        for (int round = 0; round < effort_.rounds && best.miss > goal_.radius / 10; ++round) {
            const Vec3 start = best.direction, side = normalize_or(cross(start, setup_.options.gravity), {1, 0, 0});
            for (const Vec3& aside : {cross(side, start), cross(start, side), side, -side}) {
                const Vec3 direction = normalize(start + aside * step);
                if (const double miss = miss_of(direction); miss < best.miss) best = {direction, miss};
            }
            if (best.direction == start) step /= 2;
        }
        if (best.miss > goal_.radius) return best;

        // The mean of the throws that arrive lies farther from the edges at which they fail.
        Vec3 sum(0);
        for (std::size_t i = 0; i < effort_.trials; ++i) {
            const ThrowSetup off = with_errors(along(best.direction), errors_, share_throws + i);
            if (miss_with(off.velocity()) > goal_.radius) continue;
            best.share += 1 / static_cast<double>(effort_.trials);
            sum += off.direction;
        }
        const Vec3 middle = normalize_or(sum, best.direction);
        if (const double miss = miss_of(middle); miss <= std::max(best.miss, goal_.radius / 2))
            return {middle, miss, best.share};
        return best;
    }

    /// It uses other errors than improved() does, so that choosing the best does not flatter the share.
    [[nodiscard]] double share_of(const Vec3& direction) const {
        std::atomic<int> arrived = 0;
        parallel_each(share_throws, [&](std::size_t i) {
            arrived +=
                static_cast<int>(miss_with(with_errors(along(direction), errors_, i).velocity()) <= goal_.radius);
        });
        return arrived / static_cast<double>(share_throws);
    }

    [[nodiscard]] Landing landing(const Vec3& direction, double share) const {
        Landing result{along(direction), {}, infinity, share};
        result.flight =
            fly(world_, setup_.from, result.setup.velocity(), setup_.options).value_or(Flight{{setup_.from}, {0}});
        result.miss = distance(result.flight.end(), goal_.center);
        return result;
    }

    void rank(std::vector<Try>& tries) const {
        std::ranges::stable_sort(
            tries, {}, [&](const Try& each) { return std::tuple(each.miss > goal_.radius, -each.share, each.miss); });
    }

    static std::vector<Try> distinct(std::span<const Try> tries, std::size_t most) {
        std::vector<Try> kept;
        for (const Try& each : tries) {
            const auto is_alike = [&](const Try& other) {
                return distance(other.direction, each.direction) < distinct_angle;
            };
            if (kept.size() < most && std::ranges::none_of(kept, is_alike)) kept.push_back(each);
        }
        return kept;
    }

private:
    [[nodiscard]] ThrowSetup along(const Vec3& direction) const {
        ThrowSetup setup = setup_;
        setup.direction = direction;
        return setup;
    }

    [[nodiscard]] double miss_with(const Vec3& velocity) const {
        const Result<Flight> flight = fly(world_, setup_.from, velocity, setup_.options);
        return flight ? distance(flight->end(), goal_.center) : infinity;
    }

    const World& world_;
    const ThrowSetup& setup_;
    Sphere goal_;
    const SpreadOptions& errors_;
    const LandingEffort& effort_;
};

/// Says what stops the arcs that are aimed straight at a point.
Result<> find_cause(const World& world, const ThrowSetup& setup, const Sphere& goal, Landings& landings) {
    const Vec3& point = goal.center;
    landings.is_in_the_air = !closest_point(world, point, goal.radius + setup.options.radius, setup.options.layers);
    if (point == setup.from) return {};
    // A point on a floor is lifted, so that the floor itself is not in the way.
    const std::optional<Hit> beside = closest_point(world, point, setup.options.radius, setup.options.layers);
    const Vec3 target =
        beside ? beside->point + normalize_or(-setup.options.gravity, upward) * setup.options.radius : point;
    HITLAB_TRY(arcs, aim(world, setup.from, target, setup.speed, setup.options, setup.carried));
    landings.min_speed = arcs.min_speed;
    landings.is_fuse_too_short = !arcs.solutions.empty() && arcs.solutions[0].time > setup.options.fuse;
    if (!arcs.solutions.empty() && std::ranges::none_of(arcs.solutions, &AimSolution::clear))
        landings.blocked_by = arcs.solutions[0].blocked_by;
    return {};
}

}  // namespace

Result<Landings> land_at(const World& world, const ThrowSetup& setup, const SpreadOptions& errors,
                         const ObjectNames& names, Progress* progress) {
    HITLAB_CHECK(fly(world, setup.from, setup.velocity(), setup.options));
    if (!setup.goal || !is_finite(setup.goal->center)) return fail("the place to land at must be finite numbers");
    const std::optional<Hit> sunk_in = closest_point(world, setup.from, setup.options.radius / 2, setup.options.layers);
    if (const ObjectId object = sunk_in ? sunk_in->object : object_around(world, setup.from, setup.options.layers);
        object != no_object) {
        return fail("the throw cannot start at {:g}, {:g}, {:g}: it would be inside \"{}\"", setup.from.x, setup.from.y,
                    setup.from.z, names(object));
    }
    const ThrowsToward throws(world, setup, errors, full_effort);
    std::vector<ThrowsToward::Try> tries = throws.first_tries();
    parallel_each(tries.size(), [&](std::size_t i) {
        if (keep_going(progress, 0.2)) tries[i].miss = throws.miss_of(tries[i].direction);
    });
    tries = throws.promising(std::move(tries));
    parallel_each(tries.size(), [&](std::size_t i) {
        if (keep_going(progress, 0.6)) tries[i] = throws.improved(tries[i]);
    });
    if (!keep_going(progress, 0.8)) return fail("cancelled");
    throws.rank(tries);

    Landings landings;
    for (const ThrowsToward::Try& each : ThrowsToward::distinct(tries, max_landings)) {
        if (each.miss <= setup.goal->radius)
            landings.found.push_back(throws.landing(each.direction, throws.share_of(each.direction)));
    }
    std::ranges::stable_sort(landings.found, std::greater(), &Landing::share);
    // A throw that only a perfect hand makes is offered if there is no other.
    while (landings.found.size() > 1 && landings.found.back().share < 0.01) landings.found.pop_back();
    if (!landings.found.empty()) return landings;
    landings.nearest = throws.landing(tries[0].direction, throws.share_of(tries[0].direction));
    HITLAB_CHECK(find_cause(world, setup, *setup.goal, landings));
    return landings;
}

Landing land_quickly(const World& world, const ThrowSetup& setup, const SpreadOptions& errors,
                     std::span<const Vec3> hints) {
    const ThrowsToward throws(world, setup, errors, quick_effort);
    std::vector<ThrowsToward::Try> tries = hints.empty() ? throws.first_tries() : std::vector<ThrowsToward::Try>();
    for (const Vec3& hint : hints) tries.push_back({hint});
    for (ThrowsToward::Try& each : tries) each.miss = throws.miss_of(each.direction);
    tries = throws.promising(std::move(tries));
    for (ThrowsToward::Try& each : tries) each = throws.improved(each);
    throws.rank(tries);
    return throws.landing(tries[0].direction, tries[0].share);
}

Landing try_landing(const World& world, const ThrowSetup& setup, const SpreadOptions& errors) {
    const ThrowsToward throws(world, setup, errors, full_effort);
    return throws.landing(setup.direction, throws.share_of(setup.direction));
}

std::string describe_miss(const Landings& landings, const ObjectNames& names) {
    if (!landings.nearest) return "There is no place to throw from";
    const Landing& nearest = *landings.nearest;
    const std::string cause =
        landings.blocked_by != no_object ? fmt::format("{} is in the way", names(landings.blocked_by))
        : landings.min_speed == infinity ? "No speed carries it there"
        : landings.min_speed > nearest.setup.speed
            ? fmt::format("It is out of range. An arc straight there needs {:.3g} m/s", landings.min_speed)
        : landings.is_fuse_too_short ? "The fuse runs out before it gets there"
        : landings.is_in_the_air     ? "It is in the air, with nothing to lie on"
                                     : "Nothing is in the way, but a throw at this speed does not stay there";
    return fmt::format("The nearest throw ends {} from it. {}", format_metres(nearest.miss), cause);
}

}  // namespace hitlab
