#pragma once

#include "core/collider/shape.hpp"
#include "core/fit/kind.hpp"

namespace hitlab {

/// Returns one tight sphere, capsule, box or convex hull around the points.
Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind);

}  // namespace hitlab
