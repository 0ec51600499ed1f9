#pragma once

#include <optional>

#include "core/geometry/plane.hpp"

namespace hitlab {

using HalfSpace = Plane;

/// Returns the point nearest to `wanted` that lies on or above every plane, to within `tolerance`, if there is one.
std::optional<Vec3> nearest_within(std::span<const Plane> planes, const Vec3& wanted, double tolerance);

}  // namespace hitlab
