#pragma once

#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// Also the half-space below it, away from its normal.
struct Plane {
    Vec3 normal{0, 1, 0};  ///< Unit length.
    double offset = 0;

    static Plane through(const Vec3& point, const Vec3& normal) { return {normal, dot(point, normal)}; }
    [[nodiscard]] double height(const Vec3& point) const { return dot(normal, point) - offset; }
    [[nodiscard]] Plane flipped() const { return {-normal, -offset}; }
    [[nodiscard]] Plane raised(double by) const { return {normal, offset + by}; }
    [[nodiscard]] Vec3 mirrored(const Vec3& point) const { return point - normal * (2 * height(point)); }
    [[nodiscard]] Plane mirrored(const Plane& other) const {
        return through(mirrored(other.normal * other.offset), reflect(other.normal, normal));
    }
};

/// Convex and flat.
using Polygon = std::vector<Vec3>;

/// Appends the corners of the part of a polygon that lies below a plane. A corner within `slack` counts as on it.
void clip_onto(std::vector<Vec3>& result, std::span<const Vec3> polygon, const Plane& plane, double slack = 0);
Polygon clipped(std::span<const Vec3> polygon, const Plane& plane, double slack = 0);

/// Twice the area, along the front normal.
Vec3 polygon_normal(std::span<const Vec3> polygon);

/// Takes the convex region below all of `planes` out of some polygons. Scraps narrower than `slack` are dropped.
void subtract(std::vector<Polygon>& polygons, std::span<const Plane> planes, double slack);

/// How far a point lies above the highest of some planes: negative within all of them.
double height_above(std::span<const Plane> planes, const Vec3& point);

/// The lowest and the highest of `dot(point, direction)`.
Vec2 extent_along(std::span<const Vec3> points, const Vec3& direction);

}  // namespace hitlab
