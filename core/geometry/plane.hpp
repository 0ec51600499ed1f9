#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// The points `p` with `dot(normal, p) == offset`. "Above" is the side that the normal points to.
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
    bool operator==(const Plane&) const = default;
};

/// A convex, planar polygon.
using Polygon = std::vector<Vec3>;

/// Appends the corners of the part of a polygon that lies below a plane. A corner within `slack` counts as on it.
void clip_onto(std::vector<Vec3>& result, std::span<const Vec3> polygon, const Plane& plane, double slack = 0);
Polygon clipped(std::span<const Vec3> polygon, const Plane& plane, double slack = 0);

/// Returns a polygon's normal, with a length of twice its area.
Vec3 polygon_normal(std::span<const Vec3> polygon);

/// Subtracts the convex region below all of `planes` from the polygons. Slivers narrower than `slack` are dropped.
void subtract(std::vector<Polygon>& polygons, std::span<const Plane> planes, double slack);

/// Returns a point's largest signed distance from the planes, which is negative if it is below all of them.
double height_above(std::span<const Plane> planes, const Vec3& point);

/// Returns the minimum and the maximum of `dot(point, direction)`.
Vec2 extent_along(std::span<const Vec3> points, const Vec3& direction);

/// Returns the point nearest to `wanted` that lies on or above every plane, to within `tolerance`, if there is one.
std::optional<Vec3> nearest_within(std::span<const Plane> planes, const Vec3& wanted, double tolerance);

}  // namespace hitlab
