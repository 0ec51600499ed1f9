#include "core/geometry/plane.hpp"

#include "core/geometry/primitives.hpp"

namespace hitlab {

// This is Sutherland-Hodgman clipping.
void clip_onto(std::vector<Vec3>& result, std::span<const Vec3> polygon, const Plane& plane, double slack) {
    if (polygon.empty()) return;
    Vec3 from = polygon.back();
    double from_height = plane.height(from);
    for (const Vec3& to : polygon) {
        const double to_height = plane.height(to);
        if (std::min(from_height, to_height) < -slack && std::max(from_height, to_height) > slack)
            result.push_back(from + (to - from) * (from_height / (from_height - to_height)));
        if (to_height <= slack) result.push_back(to);
        from = to;
        from_height = to_height;
    }
}

Polygon clipped(std::span<const Vec3> polygon, const Plane& plane, double slack) {
    Polygon result;
    result.reserve(polygon.size() + 1);
    clip_onto(result, polygon, plane, slack);
    return result;
}

Vec3 polygon_normal(std::span<const Vec3> polygon) {
    Vec3 sum(0);
    for (std::size_t i = 2; i < polygon.size(); ++i) sum += area_normal({polygon[0], polygon[i - 1], polygon[i]});
    return sum;
}

void subtract(std::vector<Polygon>& polygons, std::span<const Plane> planes, double slack) {
    const auto is_wide = [&](const Polygon& polygon) {
        return length(polygon_normal(polygon)) > slack * Aabb::of(polygon).diagonal();
    };
    std::vector<Polygon> kept;
    for (Polygon& polygon : polygons) {
        const std::size_t first = kept.size();
        Polygon within = polygon;
        for (const Plane& plane : planes) {
            if (within.size() < 3) break;
            if (extent_along(within, plane.normal).y <= plane.offset) continue;
            if (Polygon beyond = clipped(within, plane.flipped()); is_wide(beyond)) kept.push_back(std::move(beyond));
            within = clipped(within, plane);
        }
        if (is_wide(within)) continue;
        // Nothing was removed, so the polygon stays whole.
        kept.resize(first);
        kept.push_back(std::move(polygon));
    }
    polygons = std::move(kept);
}

double height_above(std::span<const Plane> planes, const Vec3& point) {
    double highest = -infinity;
    for (const Plane& plane : planes) highest = std::max(highest, plane.height(point));
    return highest;
}

Vec2 extent_along(std::span<const Vec3> points, const Vec3& direction) {
    Vec2 extent(infinity, -infinity);
    for (const Vec3& point : points) {
        const double along = dot(point, direction);
        extent = {std::min(extent.x, along), std::max(extent.y, along)};
    }
    return extent;
}

}  // namespace hitlab
