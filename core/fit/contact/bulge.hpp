#pragma once

#include "core/fit/contact/distance.hpp"

namespace hitlab::contact {

/// As a share of the model's diagonal: how near another part, or the floor, has to be to hide a face.
inline constexpr double hiding_reach = 0.005;

/// The point of a collider's outer surface that is farthest from a model, to within `slack`. `floor` is the model's
/// lowest level, or minus infinity if its underside counts too.
Farthest largest_bulge(const Target& model, const Collider& collider, double slack, double floor);

}  // namespace hitlab::contact
