#include "core/collider/placed_cylinder.hpp"

#include <cassert>

#include "core/geometry/cylinder.hpp"

namespace hitlab {
namespace {

/// Returns the cylinder relative to the position of its space, which may be far from the origin.
OvalCylinder oval_of(const PlacedHull& hull) {
    assert(hull.cylinder);
    return {*hull.cylinder, Affine{inverse(hull.surface.space.to_local)}};
}

}  // namespace

std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack) {
    const PlacedMesh& surface = placed.hull.surface;
    const LocalSpace& space = surface.space;
    if (radius > 0) return oval_of(placed.hull).sweep_entry(origin - space.position, direction, radius);

    const Vec3 local_origin = space.point(origin);
    const double local_slack =
        slack * surface.stretch + 0x1p-50 * (max_magnitude(local_origin) + reach_of(*placed.hull.cylinder));
    std::optional<Touch> touch =
        ray_entry(*placed.hull.cylinder, local_origin, space.to_local * direction, local_slack);
    if (touch && !surface.is_upright) touch->normal = normalize(touch->normal * space.to_local);
    return touch;
}

Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point) {
    return oval_of(placed.hull).nearest_surface(point - placed.hull.surface.space.position);
}

}  // namespace hitlab
