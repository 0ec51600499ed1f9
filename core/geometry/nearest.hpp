#pragma once

#include "core/geometry/primitives.hpp"

// Closest-point queries. `distance` is signed, and negative inside a solid. The closest point of the surface is `point
// - normal * distance`.

namespace hitlab {

/// Returns how far along the segment its nearest point to `point` lies, from 0 to 1.
inline double segment_fraction(const Vec3& a, const Vec3& b, const Vec3& point) {
    const double size = length_squared(b - a);
    return size > 0 ? std::clamp(dot(point - a, b - a) / size, 0.0, 1.0) : 0;
}

inline Vec3 nearest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
    return a + (b - a) * segment_fraction(a, b, point);
}

/// The triangle may be degenerate.
Vec3 nearest_on_triangle(const Corners& triangle, const Vec3& point);

Touch nearest_surface(const Sphere& sphere, const Vec3& point);
Touch nearest_surface(const Capsule& capsule, const Vec3& point);
Touch nearest_surface(const Box& box, const Vec3& point);
/// The normal points from the triangle to `point`, or along the front normal if the point is on it.
Touch nearest_surface(const Corners& triangle, const Vec3& point);

}  // namespace hitlab
