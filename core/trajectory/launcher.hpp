#pragma once

#include "core/trajectory/setup.hpp"

// Where a throw starts when nobody has said, and what it lands on when nothing is there.

namespace hitlab {

/// `world` with a level floor as the object `id`, under the lowest point of `bounds` and far out on all sides. It is on
/// the lowest of `layers`.
World with_ground(World world, ObjectId id, const Aabb& bounds, LayerMask layers);

/// What a point stands above.
std::optional<Hit> foot_of(const World& world, const Vec3& point);

/// A throw toward `focus` that suits a view of this `size`. The launcher stands on the first level spot that one of
/// `sights` meets nearby.
ThrowSetup default_throw(const World& world, std::span<const Ray> sights, const Vec3& focus, double size);

/// Where a launcher goes that is dragged along the ground at its height, so that it stays on `sight`.
std::optional<Vec3> slid_launcher(const World& world, const Vec3& from, const Ray& sight);

}  // namespace hitlab
