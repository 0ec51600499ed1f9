#pragma once

#include <functional>
#include <string>

#include "core/query/world.hpp"

namespace hitlab {

using ObjectNames = std::function<std::string(ObjectId)>;

/// Returns the solid that a point is in, or the mesh whose back faces are above it and on all sides, or no_object.
ObjectId object_around(const World& world, const Vec3& point, LayerMask layers);

}  // namespace hitlab
