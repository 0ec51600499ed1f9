#pragma once

#include "core/fit/hand/work_surface.hpp"

// Makes parts around points, and changes a part's type or outline.

namespace hitlab {

/// The types that a new part may have.
struct ShapeChoice {
    /// With several, the simplest that leaves little air wins. A hull is taken only if no other does.
    std::vector<ShapeType> types{ShapeType::box, ShapeType::cylinder, ShapeType::sphere, ShapeType::capsule,
                                 ShapeType::hull};
    int hull_vertices = 64;
};

/// Returns one solid part around the points.
Result<Shape> wrapped(std::span<const Vec3> points, const ShapeChoice& choice);

/// Shrinks a part to the share of the model that is in it, and keeps its type. A box keeps its axes too.
Result<Shape> tightened(const Shape& part, const WorkSurface& model, int hull_vertices);

/// Returns the box with two opposite corners as seen along an axis, which is as deep as the model is between them.
Box box_through(const WorkSurface& model, const Vec3& corner, const Vec3& opposite, int axis);

/// Returns a solid of another type in a part's place, and of its size. A hull wraps the share of the model that is in
/// the part, if `model` is given and there is any.
Result<Shape> retyped(const Shape& part, ShapeType type, const WorkSurface* model, int hull_vertices);

/// Returns the halves below and above a plane. A box that is cut across an axis gives boxes, and a capsule or a
/// cylinder that is cut across its length gives two of its type. A mesh gives meshes, and all else hulls.
Result<std::array<Shape, 2>> split_part(const Shape& part, const Plane& plane);

}  // namespace hitlab
