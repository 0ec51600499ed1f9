#pragma once

#include <array>

#include "core/base/math.hpp"

namespace hitlab {

/// A ray or a segment. Queries accept a direction of any length; distances are in world units.
struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, -1};
    double max_distance = infinity;

    static Ray between(const Vec3& from, const Vec3& to) { return {from, to - from, distance(from, to)}; }
    /// Returns the point at parameter `t`, which is a distance if the direction has unit length.
    [[nodiscard]] Vec3 at(double t) const { return origin + direction * t; }
    bool operator==(const Ray&) const = default;
};

struct Sphere {
    Vec3 center{0};
    double radius = 0;

    bool operator==(const Sphere&) const = default;
};

/// The points within `radius` of the segment from `a` to `b`.
struct Capsule {
    Vec3 a{0};
    Vec3 b{0};
    double radius = 0;
};

/// The points within `radius` of the line through `a` and `b`, between flat ends there. `a` and `b` must differ.
struct Cylinder {
    Vec3 a{0};
    Vec3 b{0};
    double radius = 0;
};

/// An oriented box. It may be flat.
struct Box {
    Vec3 center{0};
    Vec3 half{0};  ///< Half extents along its axes.
    Mat3 axes{1};  ///< Orthonormal columns.

    /// Returns the orientation. A box is its own mirror image, so left-handed axes have a rotation too.
    [[nodiscard]] Quat rotation() const {
        return normalize(quat_cast(Mat3(axes[0], axes[1], cross(axes[0], axes[1]))));
    }
    /// Bit i of `index` picks the positive side of axis i.
    [[nodiscard]] Vec3 corner(int index) const {
        return center + axes * (half * Vec3(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1));
    }
};

/// A triangle's vertices, counter-clockwise seen from the front.
using Corners = std::array<Vec3, 3>;

/// Returns the front normal, with a length of twice the area.
inline Vec3 area_normal(const Corners& t) {
    return cross(t[1] - t[0], t[2] - t[0]);
}

/// The distance and the surface normal that a cast or a closest-point query finds on one shape.
struct Touch {
    double distance = 0;
    Vec3 normal{0};  ///< Unit length, out of the shape.
};

}  // namespace hitlab
