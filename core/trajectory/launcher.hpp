#pragma once

#include "core/trajectory/setup.hpp"

// The default start of a throw, and a ground plane for scenes that have none.

namespace hitlab {

/// Returns `world` with a level ground as the object `id`, under the lowest point of `bounds` and far out on all sides.
/// The ground is on the lowest of `layers`.
World with_ground(World world, ObjectId id, const Aabb& bounds, LayerMask layers);

/// Returns the first hit straight below a point.
std::optional<Hit> foot_of(const World& world, const Vec3& point);

/// Returns a throw toward `focus` that suits a view of this `size`. The launcher stands on the first level spot that
/// one of `sights` hits nearby.
ThrowSetup default_throw(const World& world, std::span<const Ray> sights, const Vec3& focus, double size);

/// Returns the position on `sight` of a launcher that is dragged over the ground at its current height.
std::optional<Vec3> slid_launcher(const World& world, const Vec3& from, const Ray& sight);

}  // namespace hitlab
