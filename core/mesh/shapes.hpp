#pragma once

#include "core/mesh/mesh.hpp"

// Meshes of simple shapes, all facing outward.

namespace hitlab {

Mesh box_mesh(const Box& box);
Mesh box_mesh(const Aabb& box);
/// `segments` go round the axis, and should be a multiple of four.
Mesh sphere_mesh(const Sphere& sphere, int segments = 32);
Mesh capsule_mesh(const Capsule& capsule, int segments = 32);
/// The cylinder runs along Y and is centred on the origin.
Mesh cylinder_mesh(double radius, double height, int segments = 32);
Mesh cylinder_mesh(const Cylinder& cylinder, int segments = 32);

/// Returns the parallelogram from `corner` along `u` and `v`, in `cells` x `cells` pairs of triangles that face u x v.
Mesh grid_mesh(const Vec3& corner, const Vec3& u, const Vec3& v, int cells = 1);

/// Revolves a profile of (radius, height) points about the Y axis. The outside is to the right of a rising profile.
Mesh lathe_mesh(std::span<const Vec2> profile, int segments);

}  // namespace hitlab
