#pragma once

#include "core/geometry/primitives.hpp"

namespace hitlab {

/// A capsule or a box that a query sweeps or places, centred on the query's origin. Both are a core plus a convex
/// radius: a capsule's core is a segment along its local Y, and a box has no radius.
struct QueryShape {
    Vec3 half{0};  ///< The core's half extents along `axes`.
    double radius = 0;
    Mat3 axes{1};  ///< Orthonormal columns.

    /// `height` includes the caps. A height of twice the radius or less gives a sphere.
    static QueryShape capsule(double radius, double height, const Quat& rotation = no_rotation) {
        return {{0, std::max(height / 2 - radius, 0.0), 0}, radius, mat3_cast(normalize(rotation))};
    }
    /// `size` is the full extent. The box may be flat, a line or a point.
    static QueryShape box(const Vec3& size, const Quat& rotation = no_rotation) {
        return {size * 0.5, 0, mat3_cast(normalize(rotation))};
    }

    [[nodiscard]] bool is_round() const { return radius > 0; }
    /// Returns the shape's extent from its centre along a unit vector.
    [[nodiscard]] double reach(const Vec3& unit) const { return dot(absolute(unit * axes), half) + radius; }
    /// Returns the vector from a capsule's centre to one end of its core.
    [[nodiscard]] Vec3 arm() const { return axes[1] * half.y; }

    bool operator==(const QueryShape&) const = default;
};

}  // namespace hitlab
