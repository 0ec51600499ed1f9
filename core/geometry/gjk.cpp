// Gilbert, Johnson and Keerthi's distance algorithm, and van den Bergen's cast by the same means ("Ray Casting against
// General Convex Objects with Application to Continuous Collision Detection", 2004). Both hold two bounds on the
// distance from a point to the Difference: the simplex gives an upper one, and the supporting plane a lower one.

#include "core/geometry/simplex.hpp"

namespace hitlab {
namespace {

/// When the two bounds count as equal, relative to the size of the pair.
constexpr double gjk_tolerance = 0x1p-48;
/// Flat faces end the search within about ten steps. Round a cylinder each step gains a bit or two.
constexpr int max_gjk_steps = 200;

struct CoreDistance {
    Vec3 away;     ///< From the fixed core's nearest point to the mover's.
    double least;  ///< They are proved to be this far apart.
    Simplex simplex;
};

/// Stops early once the distance is known to be above `far`, or no more than `near`.
CoreDistance core_distance(const Difference& difference, const Vec3& guess, double tolerance, double near = 0,
                           double far = infinity) {
    CoreDistance result{guess, -infinity, {}};
    result.simplex.add(difference.support(guess));
    result.away = result.simplex.approach(Vec3(0));
    for (int step = 0; step < max_gjk_steps; ++step) {
        const double most = length(result.away);
        if (most <= near + tolerance) break;
        const Difference::Point point = difference.support(result.away);
        result.least = std::max(result.least, -dot(point.move, result.away) / most);
        if (result.least > far || most - result.least <= tolerance || !result.simplex.add(point)) break;
        result.away = result.simplex.approach(Vec3(0));
    }
    return result;
}

/// What the rounding errors of a pair grow with.
double size_of_pair(const Sphere& a, const Sphere& b) {
    return a.radius + b.radius + std::max(max_magnitude(a.center), max_magnitude(b.center));
}

}  // namespace

Impact separation(const Convex& mover, const Convex& fixed) {
    const Difference difference{mover, fixed};
    const Sphere a = mover.ball(), b = fixed.ball();
    const double size = size_of_pair(a, b);
    const CoreDistance cores = core_distance(difference, a.center - b.center, gjk_tolerance * size);
    // Nearer than this, the way between the cores is too short to give a good normal.
    if (const double gap = length(cores.away); gap > 0x1p-30 * size) {
        const Vec3 normal = cores.away / gap;
        return {gap - difference.radius(), normal, cores.simplex.on_fixed() + normal * fixed.radius()};
    }
    const Touch side = shallowest_side(difference, gjk_tolerance * size);
    const double depth = side.distance + difference.radius();
    return {-depth, side.normal, touching_point(mover.moved(side.normal * depth), fixed, side.normal)};
}

bool is_within(const Convex& mover, const Convex& fixed, double gap) {
    const Difference difference{mover, fixed};
    const Sphere a = mover.ball(), b = fixed.ball();
    const double size = size_of_pair(a, b);
    const double reach = gap + difference.radius();
    const CoreDistance cores = core_distance(difference, a.center - b.center, gjk_tolerance * size, reach, reach);
    if (cores.least > reach) return false;
    return length(cores.away) <= reach || separation(mover, fixed).distance <= gap;
}

Vec3 touching_point(const Convex& mover, const Convex& fixed, const Vec3& normal) {
    // Drawn apart along their normal, they are nearest where they touched, and that is well conditioned.
    const Sphere a = mover.ball(), b = fixed.ball();
    const double size = size_of_pair(a, b);
    const Convex apart = mover.moved(normal * std::max(0x1p-10 * std::min(a.radius, b.radius), 0x1p-24 * size));
    return core_distance({apart, fixed}, normal, gjk_tolerance * size).simplex.on_fixed() + normal * fixed.radius();
}

std::optional<Impact> sweep(const Convex& mover, const Vec3& direction, const Convex& fixed, double limit) {
    const Sphere a = mover.ball(), b = fixed.ball();
    const double reach = a.radius + b.radius;
    const double approach = dot(b.center - a.center, direction);
    // The search works about the line's nearest approach, so that a far start costs no digits.
    const Vec3 aside = a.center + direction * approach - b.center;
    if (length_squared(aside) > square(reach)) return std::nullopt;
    const Convex near_mover = mover.moved(aside - a.center), near_fixed = fixed.moved(-b.center);
    const Difference difference{near_mover, near_fixed};
    const double radius = difference.radius();
    const double tolerance = gjk_tolerance * reach;
    const double last = std::min(limit - approach, reach);

    Simplex simplex;
    double t = -2 * reach;
    Vec3 normal = -direction;
    // Across the line first: for a miss, that one plane often shows it.
    Vec3 unit = normalize_or(aside, normal);
    if (const std::optional<Corners> face = near_fixed.facing()) {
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
            // Nothing is touched before this plane is reached.
            const double closing = -dot(unit, direction);
            if (!(gap <= closing * (last - t))) return std::nullopt;
            t += gap / closing;
            normal = unit;
        }
        if (!simplex.add(point) && !advances && step > 0) break;
        const Vec3 away = simplex.approach(direction * t);
        const double most = length(away);
        if (most > tolerance) unit = away / most;
        if (most - radius <= tolerance) break;
    }
    if (radius > 0x1p-20 * reach) normal = unit;
    return Impact{approach + t, normal, b.center + simplex.on_fixed() + normal * fixed.radius()};
}

}  // namespace hitlab
