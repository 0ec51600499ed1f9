#pragma once

#include "core/collider/shape.hpp"

// Shapes as queries meet them. Primitives have their transform baked in; the rest point to shared data, which must
// outlive them, and carry the way into its space.

namespace hitlab {

/// The way from the space of a query into that of a shape.
struct LocalSpace {
    Mat3 to_local{1};
    Vec3 position{0};

    static LocalSpace of(const Affine& affine) { return {inverse(affine.linear), affine.offset}; }
    [[nodiscard]] Vec3 point(const Vec3& outer) const { return to_local * (outer - position); }
    /// How far a unit ball reaches along each local axis.
    [[nodiscard]] Vec3 unit_ball() const { return column_lengths(transpose(to_local)); }
};

struct PlacedMesh {
    LocalSpace space;
    const TriangleTree* tree;
    /// The largest factor by which `space` stretches a length, or a little more.
    float stretch;
    /// Whether `space` only moves, as that of a level's own geometry usually does.
    bool is_upright;
};

/// A convex solid that stretches with its transform: a hull or a cylinder. They share one case of the kernels, which
/// keeps their dispatch short.
struct PlacedHull {
    /// Of a cylinder, this has no tree.
    PlacedMesh surface;
    /// Null for a hull. It is in the space of `surface`.
    const Cylinder* cylinder = nullptr;
};

struct PartTree;

/// `space` may turn, mirror and scale evenly, but never stretch, so spheres stay round in it.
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

    /// Places each of the shapes that it was built from anew, as carried() does, and refits the tree. It allocates
    /// nothing.
    void carry(std::span<const Part> shapes, std::span<const Affine> motions);

    std::vector<PlacedPart> parts;
    Bvh bvh;
};

/// `affine` must be invertible. The result may point into `shape`.
std::pair<PlacedPart, Aabb> place(const Shape& shape, const Affine& affine);

/// The largest factor by which `linear` stretches a length, or up to 1.4 times that if it shears.
double max_stretch(const Mat3& linear);

}  // namespace hitlab
