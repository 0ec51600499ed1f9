#include "core/trajectory/aim.hpp"

#include <bit>

#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/nearest.hpp"

// After n steps the centre is at from + a(n) * velocity + b(n), for a scalar a and a vector b, and between two steps
// both change linearly. So the velocities that pass through the target form a polyline with a corner for each n, and
// the solutions are where it crosses the sphere of the given speed. No iterative solver is needed.

namespace hitlab {
namespace {

Result<AimSolution> try_out(const World& world, const Vec3& from, const Vec3& to, AimSolution solution,
                            ThrowOptions options) {
    options.bounces = 0;
    options.points = ThrowOptions::max_points;
    options.fuse = solution.time;
    HITLAB_TRY(flight, fly(world, from, solution.velocity, options));
    double nearest = distance(flight.end(), to);
    for (std::size_t i = 1; i < flight.points.size(); ++i)
        nearest = std::min(nearest, distance(nearest_on_segment(flight.points[i - 1], flight.points[i], to), to));
    if (!flight.contacts.empty() && nearest > 2 * options.radius + 1e-9 * distance(from, to))
        solution.blocked_by = flight.contacts[0].object;
    solution.flight = std::move(flight);
    return solution;
}

/// Returns the ray's hit if the surface there is no steeper than 45 degrees.
std::optional<Hit> level_spot(const World& world, const Ray& ray) {
    const std::optional<Hit> hit = raycast(world, ray, {all_layers, true});
    return hit && hit->normal.y > std::sqrt(0.5) ? hit : std::nullopt;
}

/// Rounds up to two significant digits, so that the value reads well in a field.
double to_two_digits(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::ceil(value / unit) * unit;
}

}  // namespace

Result<Aim> aim(const World& world, const Vec3& from, const Vec3& to, double speed, const ThrowOptions& options,
                const Vec3& carried) {
    HITLAB_CHECK(validate(options));
    if (!(length(from) + length(to) + length(carried) <= 10 * limits::coordinate))
        return fail("the start and the target must be finite numbers within {:g}", limits::coordinate);
    if (!(speed >= 0 && speed <= limits::coordinate))
        return fail("the speed must be from 0 to {:g}, and is {}", limits::coordinate, speed);
    if (from == to) return fail("the target is the start, so there is no direction to aim in");

    Aim result;
    std::vector<AimSolution> found;
    const double damping = std::max(0.0, 1 - options.drag * options.step);
    double gain = 1;
    double a = 0;
    Vec3 drift(0);
    Vec3 b(0);
    Vec3 previous(0);
    for (int n = 1; damping > 0 && n < std::max(options.points, 20'001); ++n) {
        gain *= damping;
        drift = options.accelerated(drift);
        const double a_before = std::exchange(a, a + gain * options.step);
        b += drift * options.step;
        const Vec3 corner = (to - from - b) / a - carried;
        // Within the first step the polyline comes in from infinity, along the direction to the target.
        const double lead = (speed + length(corner)) * 2 * a / distance(from, to);
        if (n == 1) previous = corner + (to - from) * (lead / a);

        result.min_speed = std::min(result.min_speed, length(nearest_on_segment(previous, corner, Vec3(0))));
        const Vec3 edge = corner - previous;
        const double middle = -dot(previous, edge) / length_squared(edge);
        const double half =
            std::sqrt((square(speed) - length_squared(previous + edge * middle)) / length_squared(edge));
        for (const double s : {middle - half, middle + half}) {
            if (!(s > 0 && s <= 1)) continue;
            const double share = n == 1 ? 1 / (1 + lead * (1 - s)) : s * a_before / (s * a_before + (1 - s) * a);
            found.push_back({previous + edge * s + carried, (n - 1 + share) * options.step});
            if (half == 0) break;
        }
        previous = corner;
    }
    // A strong wind can allow more arcs between the lowest and the highest.
    if (found.size() > 2) found.erase(found.begin() + 1, found.end() - 1);
    for (const AimSolution& solution : found) {
        HITLAB_TRY(tried, try_out(world, from, to, solution, options));
        result.solutions.push_back(std::move(tried));
    }
    return result;
}

World with_ground(World world, ObjectId id, const Aabb& bounds, LayerMask layers) {
    const Vec3 middle = bounds.empty() ? Vec3(0) : Vec3(bounds.center().x, bounds.min.y, bounds.center().z);
    const double size = std::max(bounds.empty() ? 0 : bounds.diagonal(), 1.0);
    const Box slab{{0, -size, 0}, Vec3(1e4, 1, 1e4) * size};
    world.set(id, {make_collider({slab}), {Mat3(1), middle}, std::countr_zero(layers) % layer_count});
    return world;
}

std::optional<Hit> foot_of(const World& world, const Vec3& point) {
    return raycast(world, {point, {0, -1, 0}}, {all_layers, true});
}

ThrowOptions as_grenade(ThrowOptions options) {
    options.bounces = std::max(options.bounces, 12);
    if (options.physics != ThrowPhysics::simple && options.fuse == infinity) options.fuse = ThrowSetup::usual_fuse;
    return options;
}

ThrowSetup default_throw(const World& world, std::span<const Ray> sights, const Vec3& focus, double size,
                         const ThrowOptions& rules) {
    assert(!sights.empty() && size > 0);
    ThrowSetup setup{.from = sights[0].at(0.7 * size), .options = as_grenade(rules)};
    if (size < 2) setup.options.radius = to_two_digits(size / 100);
    // Throw from a hand's height, or lower beside something small.
    const double height = std::min(1.5, size / 8);
    for (const Ray& sight : sights) {
        const std::optional<Hit> spot = level_spot(world, {sight.origin, sight.direction, 2 * size});
        if (!spot) continue;
        setup.from = spot->point + Vec3(0, height, 0);
        break;
    }
    // Choose a speed that only just reaches the focus, which gives a visible arc.
    setup.speed = to_two_digits(std::sqrt(6 * size));
    const double min_speed = aim({}, setup.from, focus, 0, setup.options).value_or(Aim{}).min_speed;
    if (min_speed > 0 && min_speed < infinity) setup.speed = to_two_digits(1.02 * min_speed);
    const Aim aimed = aim({}, setup.from, focus, setup.speed, setup.options).value_or(Aim{});
    if (!aimed.solutions.empty()) setup.direction = normalize(aimed.solutions[0].velocity);
    return setup;
}

ThrowSetup players_throw(double height, const Vec3& eyes, const Vec3& focus, const ThrowOptions& options) {
    // That is 12 m/s for a player of 1.8 m.
    const double speed = to_two_digits(8.9 * std::sqrt(height));
    return {eyes, normalize_or(horizontal_part(focus - eyes), {0, 0, -1}) + upward * 0.5, speed, Vec3(0), options};
}

std::optional<Vec3> slid_launcher(const World& world, const Vec3& from, const Ray& sight) {
    const std::optional<Hit> foot = foot_of(world, from);
    if (!foot) return std::nullopt;
    const Vec3 height(0, foot->distance, 0);
    const std::optional<Hit> spot = level_spot(world, {sight.origin - height, sight.direction});
    return spot ? std::optional(spot->point + height) : std::nullopt;
}

Result<Spread> throw_many(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                          std::optional<Opening> opening, Progress* progress) {
    HITLAB_TRY(perfect, fly(world, setup.from, setup.velocity(), setup.options));
    if (options.count < 1 || options.count > 1'000'000)
        return fail("the number of throws must be from 1 to 1,000,000, and is {}", options.count);
    if (!(options.degrees >= 0 && options.degrees <= 180 && options.speed_percent >= 0 &&
          options.speed_percent <= 100)) {
        return fail("the aim error must be from 0 to 180 degrees, and the speed error from 0 to 100%");
    }
    if (!opening) opening = opening_on(world, perfect, {setup.options.layers});
    Spread result{std::vector<Vec3>(options.count, setup.from), std::move(opening)};
    if (result.opening) result.passages.resize(result.ends.size());
    std::atomic<int> done = 0;
    parallel_each(result.ends.size(), [&](std::size_t i) {
        if (!keep_going(progress, static_cast<double>(done++) / options.count)) return;
        const auto flight = fly(world, setup.from, with_errors(setup, options, i).velocity(), setup.options);
        if (!flight) return;
        result.ends[i] = flight->end();
        if (result.opening) result.passages[i] = passage(*flight, *result.opening);
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    return result;
}

Result<std::vector<Vec3>> spread(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                                 Progress* progress) {
    HITLAB_TRY(thrown, throw_many(world, setup, options, {}, progress));
    return std::move(thrown.ends);
}

}  // namespace hitlab
