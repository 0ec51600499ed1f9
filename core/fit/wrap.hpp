#pragma once

#include "core/collider/shape.hpp"
#include "core/fit/kind.hpp"

namespace hitlab {

/// One tight sphere, capsule, box or hull round all of a mesh.
Result<Shape> wrap(const Mesh& mesh, ColliderKind kind);

}  // namespace hitlab
