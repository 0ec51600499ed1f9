#pragma once

#include "core/collider/shape.hpp"
#include "core/fit/kind.hpp"

namespace hitlab {

/// One tight sphere, capsule, box or hull round some points.
Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind);

}  // namespace hitlab
