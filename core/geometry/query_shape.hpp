#pragma once

#include "core/geometry/primitives.hpp"

namespace hitlab {

/// A capsule or a box that a query sweeps or places. It is centred on the query's origin. Either is a core with a
/// radius round it: a capsule's core is a segment along its Y, and a box has no radius.
struct QueryShape {
    Vec3 half{0};  ///< Of the core, along each of `axes`.
    double radius = 0;
    Mat3 axes{1};  ///< Orthonormal columns.

    /// `height` includes the caps. At twice the radius or less, it is a sphere.
    static QueryShape capsule(double radius, double height, const Quat& rotation = no_rotation) {
        return {{0, std::max(height / 2 - radius, 0.0), 0}, radius, mat3_cast(normalize(rotation))};
    }
    /// It may be flat, a line or a point.
    static QueryShape box(const Vec3& size, const Quat& rotation = no_rotation) {
        return {size * 0.5, 0, mat3_cast(normalize(rotation))};
    }

    [[nodiscard]] bool is_round() const { return radius > 0; }
    /// How far it reaches from its centre along a unit vector.
    [[nodiscard]] double reach(const Vec3& unit) const { return dot(absolute(unit * axes), half) + radius; }
    /// From its centre to each end of a capsule's core.
    [[nodiscard]] Vec3 arm() const { return axes[1] * half.y; }

    bool operator==(const QueryShape&) const = default;
};

}  // namespace hitlab
