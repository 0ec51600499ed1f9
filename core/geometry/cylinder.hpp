#pragma once

#include <optional>

#include "core/geometry/primitives.hpp"

// Exact queries on a cylinder, which under an uneven scale is oval and may have slanted ends. They follow the
// conventions of entry.hpp and nearest.hpp.

namespace hitlab {

/// Where a line enters. `direction` may have any length, and the distance is counted in such lengths, so a stretched
/// cylinder is met in its own space. `slack` widens it by the rounding error of the coordinates.
std::optional<Touch> ray_entry(const Cylinder& cylinder, const Vec3& origin, const Vec3& direction, double slack);

/// What an invertible affine map makes of a cylinder: an ellipse, swept along a segment.
class OvalCylinder {
public:
    OvalCylinder(const Cylinder& cylinder, const Affine& affine);

    [[nodiscard]] Aabb bounds() const;
    [[nodiscard]] Touch nearest_surface(const Vec3& point) const;
    /// For a radius above 0, and a direction of unit length.
    [[nodiscard]] std::optional<Touch> sweep_entry(const Vec3& origin, const Vec3& direction, double radius) const;

private:
    /// About the origin.
    struct Ellipse {
        /// The one that `u cos t + v sin t` runs round.
        Ellipse(Vec3 u, Vec3 v);
        /// Within its plane: what lies across that is ignored.
        [[nodiscard]] Touch nearest_edge(const Vec3& point) const;

        Vec3 major_axis, minor_axis;  ///< Unit length.
        double major_radius, minor_radius;
    };

    OvalCylinder(const Vec3& center, const Mat3& axes);
    [[nodiscard]] Touch nearest_to_offset(const Vec3& offset) const;

    Vec3 center_;
    Vec3 half_axis_;
    Ellipse end_;
    Ellipse outline_;  ///< As seen along the axis.
    Vec3 end_normal_;  ///< Of the end at `half_axis_`.
};

}  // namespace hitlab
