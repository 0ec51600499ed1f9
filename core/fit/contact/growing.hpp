#pragma once

#include "core/collider/shape.hpp"

namespace hitlab::contact {

/// A solid part, larger by at least `margin` all round. A flat foot or top stops at the model's bounds.
Shape grown(const Shape& part, double margin, const Aabb& model, int max_corners);

}  // namespace hitlab::contact
