#pragma once

#include "core/collider/placed.hpp"

// The exact tests for a PlacedHull that is a cylinder. They are out of line, to keep the other shapes' kernels small.

namespace hitlab {

/// A wrapper that lets the kernels treat a cylinder as one more primitive.
struct PlacedCylinder {
    const PlacedHull& hull;
};

/// Returns a bound on the cylinder's half extent along any axis. It scales the rounding errors in its local space.
inline double reach_of(const Cylinder& cylinder) {
    return max_magnitude(cylinder.b - cylinder.a) / 2 + cylinder.radius;
}

/// Casts a ray or a sphere, by the conventions of entry.hpp. `slack` is the rounding error in `origin`.
std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack);
/// Finds the closest point, by the conventions of nearest.hpp.
Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point);

}  // namespace hitlab
