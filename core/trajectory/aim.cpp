// After n steps the centre is at from + a(n) * velocity + b(n), for a scalar a and a vector b, and between two steps
// both change linearly. So the velocities that pass through the target form a polyline with a corner for each n, and
// the solutions are where it crosses the sphere of the given speed. No iterative solver is needed.

#include "core/trajectory/aim.hpp"

#include "core/base/limits.hpp"
#include "core/geometry/nearest.hpp"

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

}  // namespace hitlab
