#pragma once

#include "core/collider/shape.hpp"

// Shapes with their transforms, as the queries read them. Spheres, capsules and boxes have the transform baked in. The
// others point to shared data, which must outlive them, and hold the transform into its local space.

namespace hitlab {

/// The transform from the space of a query into the local space of a shape.
struct LocalSpace {
    Mat3 to_local{1};
    Vec3 position{0};

    static LocalSpace of(const Affine& affine) { return {inverse(affine.linear), affine.offset}; }
    [[nodiscard]] Vec3 point(const Vec3& outer) const { return to_local * (outer - position); }
    /// Returns the extent of a unit sphere along each local axis.
    [[nodiscard]] Vec3 unit_ball() const { return column_lengths(transpose(to_local)); }
};

struct PlacedMesh {
    LocalSpace space;
    const TriangleTree* tree;
    /// The largest factor by which `space` stretches a length, or a little more.
    float stretch;
    /// Whether `space` is a pure translation, as it usually is for static level geometry.
    bool is_upright;
};

/// A convex solid that stretches with its transform: a hull or a cylinder. They share one case of the kernels, which
/// keeps their dispatch short.
struct PlacedHull {
    /// The tree is null for a cylinder.
    PlacedMesh surface;
    /// The cylinder in the local space of `surface`, or null for a hull.
    const Cylinder* cylinder = nullptr;
};

struct PartTree;

/// `space` may rotate, mirror and scale uniformly, but never stretch, so spheres stay round in it.
struct PlacedCompound {
    LocalSpace space;
    const PartTree* tree;
    double stretch;
};

using PlacedPart = std::variant<Sphere, Capsule, Box, PlacedHull, PlacedMesh>;
using PlacedCollider = std::variant<std::monostate, Sphere, Capsule, Box, PlacedHull, PlacedMesh, PlacedCompound>;

/// The parts of a compound, with a BVH over them.
struct PartTree {
    PartTree(std::span<const Part> shapes, const Affine& affine);

    /// Poses the shapes that the tree was built from, as carried() does, and refits it. It allocates nothing.
    void carry(std::span<const Part> shapes, std::span<const Affine> motions);

    std::vector<PlacedPart> parts;
    Bvh bvh;
};

/// Returns the placed shape, which may point into `shape`, and its bounds. `affine` must be invertible.
std::pair<PlacedPart, Aabb> place(const Shape& shape, const Affine& affine);

/// Returns the largest factor by which `linear` stretches a length, or up to 1.4 times that if it shears.
double max_stretch(const Mat3& linear);

// The exact tests for a PlacedHull that is a cylinder. They are out of line, to keep the other shapes' kernels small.

/// A wrapper that lets the kernels treat a cylinder as one more primitive.
struct PlacedCylinder {
    const PlacedHull& hull;
};

/// Returns a bound on the cylinder's half extent along any axis. It scales the rounding errors in its local space.
inline double reach_of(const Cylinder& cylinder) {
    return max_magnitude(cylinder.b - cylinder.a) / 2 + cylinder.radius;
}

/// Casts a ray or a sphere, by the conventions of entry.hpp. `slack` is the rounding error in `origin`.
std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack);
/// Finds the closest point, by the conventions of nearest.hpp.
Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point);

}  // namespace hitlab
