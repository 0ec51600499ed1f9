#pragma once

#include <optional>

#include "core/base/math.hpp"

namespace hitlab {

/// The points `p` with `dot(normal, p) >= offset`.
struct HalfSpace {
    Vec3 normal{0};  ///< Unit length.
    double offset = 0;
};

/// The nearest point to `wanted` that lies in all of them, to within `tolerance`. Nothing if there is none.
std::optional<Vec3> nearest_within(std::span<const HalfSpace> spaces, const Vec3& wanted, double tolerance);

}  // namespace hitlab
