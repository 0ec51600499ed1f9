#pragma once

#include <optional>

#include "core/geometry/primitives.hpp"

// Exact queries on a cylinder, which under an uneven scale is oval and may have slanted ends. They follow the
// conventions of entry.hpp and nearest.hpp.

namespace hitlab {

/// Returns where a line enters the cylinder. The distance is in multiples of `direction`, which may have any length, so
/// a stretched cylinder can be tested in its local space. `slack` widens it by the coordinates' rounding error.
std::optional<Touch> ray_entry(const Cylinder& cylinder, const Vec3& origin, const Vec3& direction, double slack);

/// A cylinder under an invertible affine map, which is an ellipse swept along a segment.
class OvalCylinder {
public:
    OvalCylinder(const Cylinder& cylinder, const Affine& affine);

    [[nodiscard]] Aabb bounds() const;
    [[nodiscard]] Touch nearest_surface(const Vec3& point) const;
    /// Sweeps a sphere. `radius` must be above 0, and `direction` must have unit length.
    [[nodiscard]] std::optional<Touch> sweep_entry(const Vec3& origin, const Vec3& direction, double radius) const;

private:
    /// An ellipse that is centred on the origin.
    struct Ellipse {
        /// Makes the ellipse `u cos t + v sin t`.
        Ellipse(Vec3 u, Vec3 v);
        /// Returns the nearest point of the curve, after projecting `point` into the ellipse's plane.
        [[nodiscard]] Touch nearest_edge(const Vec3& point) const;

        Vec3 major_axis, minor_axis;  ///< Unit length.
        double major_radius, minor_radius;
    };

    OvalCylinder(const Vec3& center, const Mat3& axes);
    [[nodiscard]] Touch nearest_to_offset(const Vec3& offset) const;

    Vec3 center_;
    Vec3 half_axis_;
    Ellipse end_;
    Ellipse outline_;  ///< The silhouette along the axis.
    Vec3 end_normal_;  ///< The normal of the cap at `half_axis_`.
};

}  // namespace hitlab
