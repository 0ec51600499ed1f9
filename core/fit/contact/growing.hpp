#pragma once

#include "core/collider/shape.hpp"

namespace hitlab::contact {

/// Returns a solid part inflated by at least `margin`. A flat bottom or top stops at the model's bounds.
Shape grown(const Shape& part, double margin, const Aabb& model, int max_corners);

}  // namespace hitlab::contact
