#pragma once

#include "core/geometry/convex.hpp"

namespace hitlab {

/// A capsule or a box that moves along a whole line through the origin, and the exact tests of where it first touches
/// each kind of shape.
///
/// A test sweeps a shape that is smaller by `slack`, the rounding error of the coordinates, and then gives back the
/// distance that this gained. So what only grazes is missed, and a start that only touches is a hit at 0. A negative
/// distance means that the shape starts within the target or beyond it, and says no more.
class ShapeSweep {
public:
    /// `direction` has unit length.
    ShapeSweep(const QueryShape& shape, const Vec3& direction);

    /// A capsule is turned about its Y, so that the line has no Z in its axes.
    [[nodiscard]] const QueryShape& shape() const { return shape_; }
    [[nodiscard]] const Vec3& direction() const { return direction_; }
    /// The direction in the shape's axes.
    [[nodiscard]] const Vec3& heading() const { return heading_; }

    /// For a Sphere, a Capsule, a Box, Corners from either side, or a Convex. Nothing beyond `limit`.
    template <class Target>
    [[nodiscard]] std::optional<Impact> entry(const Target& target, double slack, double limit) const;

private:
    QueryShape shape_;
    Vec3 direction_;
    Vec3 heading_;
};

}  // namespace hitlab
