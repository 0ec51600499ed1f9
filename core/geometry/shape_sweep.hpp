#pragma once

#include "core/geometry/convex.hpp"

namespace hitlab {

/// The exact shape casts of a capsule or a box that moves along an infinite line through the origin.
///
/// A test shrinks the shape by `slack`, the rounding error of the coordinates, and then subtracts the distance that
/// this gained. So a grazing contact is a miss, and a start that only touches is a hit at 0. A negative distance means
/// only that the shape starts inside the target or beyond it.
class ShapeSweep {
public:
    /// `direction` must have unit length.
    ShapeSweep(const QueryShape& shape, const Vec3& direction);

    /// A capsule is rotated about its Y, so that the direction has no Z in its axes.
    [[nodiscard]] const QueryShape& shape() const { return shape_; }
    [[nodiscard]] const Vec3& direction() const { return direction_; }
    /// Returns the direction in the shape's axes.
    [[nodiscard]] const Vec3& heading() const { return heading_; }

    /// Returns the first contact with a Sphere, Capsule, Box, two-sided Corners or Convex, or nothing within `limit`.
    template <class Target>
    [[nodiscard]] std::optional<Impact> entry(const Target& target, double slack, double limit) const;

private:
    QueryShape shape_;
    Vec3 direction_;
    Vec3 heading_;
};

}  // namespace hitlab
