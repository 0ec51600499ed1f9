#pragma once

#include "core/collider/placed.hpp"

// The exact tests for a placed hull that is a cylinder. They are out of line, so that they take up no room in the
// kernels of the other shapes.

namespace hitlab {

/// What the kernels treat as one more primitive.
struct PlacedCylinder {
    const PlacedHull& hull;
};

/// As in entry.hpp. `slack` is the rounding error in `origin`.
std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack);
/// As in nearest.hpp.
Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point);

}  // namespace hitlab
