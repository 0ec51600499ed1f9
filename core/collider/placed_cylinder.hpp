#pragma once

#include "core/collider/placed.hpp"

// The exact tests for a placed hull that is a cylinder. They are out of line, so that they take up no room in the
// kernels of the other shapes.

namespace hitlab {

/// What the kernels treat as one more primitive.
struct PlacedCylinder {
    const PlacedHull& hull;
};

/// How far the cylinder reaches from its centre along any axis, at most. It scales the rounding errors in its space.
inline double reach_of(const Cylinder& cylinder) {
    return max_magnitude(cylinder.b - cylinder.a) / 2 + cylinder.radius;
}

/// As in entry.hpp. `slack` is the rounding error in `origin`.
std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack);
/// As in nearest.hpp.
Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point);

}  // namespace hitlab
