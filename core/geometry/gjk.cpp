// GJK, the Gilbert-Johnson-Keerthi distance algorithm, and van den Bergen's GJK raycast ("Ray Casting against General
// Convex Objects with Application to Continuous Collision Detection", 2004). Both keep two bounds on the distance from
// a point to the Minkowski difference: the simplex gives the upper one, and the supporting plane the lower one.

#include "core/geometry/convex.hpp"

namespace hitlab {
namespace {

/// The two bounds count as equal within this tolerance, relative to the size of the pair.
constexpr double gjk_tolerance = 0x1p-48;
/// Flat faces end the search within about ten steps. On a cylinder each step gains a bit or two.
constexpr int max_gjk_steps = 200;

struct CoreDistance {
    Vec3 away;           ///< From the stationary core's nearest point to the mover's.
    double lower_bound;  ///< A lower bound on the distance.
    Simplex simplex;
};

/// Stops early once the distance is known to be above `far`, or no more than `near`.
CoreDistance core_distance(const Difference& difference, const Vec3& guess, double tolerance, double near = 0,
                           double far = infinity) {
    CoreDistance result{guess, -infinity, {}};
    result.simplex.add(difference.support(guess));
    result.away = result.simplex.approach(Vec3(0));
    for (int step = 0; step < max_gjk_steps; ++step) {
        const double upper_bound = length(result.away);
        if (upper_bound <= near + tolerance) break;
        const Difference::Point point = difference.support(result.away);
        result.lower_bound = std::max(result.lower_bound, -dot(point.move, result.away) / upper_bound);
        if (result.lower_bound > far || upper_bound - result.lower_bound <= tolerance || !result.simplex.add(point))
            break;
        result.away = result.simplex.approach(Vec3(0));
    }
    return result;
}

/// Returns the scale of a pair's rounding errors.
double size_of_pair(const Sphere& a, const Sphere& b) {
    return a.radius + b.radius + std::max(max_magnitude(a.center), max_magnitude(b.center));
}

}  // namespace

Impact separation(const Convex& mover, const Convex& stationary) {
    const Difference difference{mover, stationary};
    const Sphere a = mover.ball(), b = stationary.ball();
    const double size = size_of_pair(a, b);
    const CoreDistance cores = core_distance(difference, a.center - b.center, gjk_tolerance * size);
    // Below this distance, the vector between the cores is too short to give a good normal.
    if (const double gap = length(cores.away); gap > 0x1p-30 * size) {
        const Vec3 normal = cores.away / gap;
        return {gap - difference.radius(), normal, cores.simplex.on_stationary() + normal * stationary.radius()};
    }
    const Touch side = min_penetration(difference, gjk_tolerance * size);
    const double depth = side.distance + difference.radius();
    return {-depth, side.normal, touching_point(mover.moved(side.normal * depth), stationary, side.normal)};
}

bool is_within(const Convex& mover, const Convex& stationary, double gap) {
    const Difference difference{mover, stationary};
    const Sphere a = mover.ball(), b = stationary.ball();
    const double size = size_of_pair(a, b);
    const double reach = gap + difference.radius();
    const CoreDistance cores = core_distance(difference, a.center - b.center, gjk_tolerance * size, reach, reach);
    if (cores.lower_bound > reach) return false;
    return length(cores.away) <= reach || separation(mover, stationary).distance <= gap;
}

Vec3 touching_point(const Convex& mover, const Convex& stationary, const Vec3& normal) {
    // Once separated along the normal, the shapes are nearest where they touched, and that problem is well conditioned.
    const Sphere a = mover.ball(), b = stationary.ball();
    const double size = size_of_pair(a, b);
    const Convex apart = mover.moved(normal * std::max(0x1p-10 * std::min(a.radius, b.radius), 0x1p-24 * size));
    return core_distance({apart, stationary}, normal, gjk_tolerance * size).simplex.on_stationary() +
           normal * stationary.radius();
}

std::optional<Impact> sweep(const Convex& mover, const Vec3& direction, const Convex& stationary, double limit) {
    const Sphere a = mover.ball(), b = stationary.ball();
    const double reach = a.radius + b.radius;
    const double approach = dot(b.center - a.center, direction);
    // Work from the line's closest approach, so that a distant start loses no precision.
    const Vec3 aside = a.center + direction * approach - b.center;
    if (length_squared(aside) > square(reach)) return std::nullopt;
    const Convex near_mover = mover.moved(aside - a.center), near_stationary = stationary.moved(-b.center);
    const Difference difference{near_mover, near_stationary};
    const double radius = difference.radius();
    const double tolerance = gjk_tolerance * reach;
    const double last = std::min(limit - approach, reach);

    Simplex simplex;
    double t = -2 * reach;
    Vec3 normal = -direction;
    // Start with the direction across the line, whose plane alone often proves a miss.
    Vec3 unit = normalize_or(aside, normal);
    if (const std::optional<Corners> face = near_stationary.facing()) {
        const Vec3 front = area_normal(*face);
        unit = normalize_or(dot(front, direction) > 0 ? -front : front, normal);
        const Vec3 leading = near_mover.support(-unit);
        for (const Vec3& corner : *face) simplex.add({corner - leading, corner});
    }
    for (int step = 0; step < max_gjk_steps; ++step) {
        const Difference::Point point = difference.support(unit);
        const double gap = dot(direction * t - point.move, unit) - radius;
        const bool advances = gap > tolerance / 2;
        if (advances) {
            // No contact is possible before this plane is reached.
            const double closing = -dot(unit, direction);
            if (!(gap <= closing * (last - t))) return std::nullopt;
            t += gap / closing;
            normal = unit;
        }
        if (!simplex.add(point) && !advances && step > 0) break;
        const Vec3 away = simplex.approach(direction * t);
        const double upper_bound = length(away);
        if (upper_bound > tolerance) unit = away / upper_bound;
        if (upper_bound - radius <= tolerance) break;
    }
    if (radius > 0x1p-20 * reach) normal = unit;
    return Impact{approach + t, normal, b.center + simplex.on_stationary() + normal * stationary.radius()};
}

}  // namespace hitlab
