#include "core/fit/contact/polygon.hpp"

#include "core/base/random.hpp"

namespace hitlab::contact {

// Sutherland and Hodgman.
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
        // Nothing was taken, so it stays in one piece.
        kept.resize(first);
        kept.push_back(std::move(polygon));
    }
    polygons = std::move(kept);
}

std::vector<Plane> face_planes(const Mesh& convex) {
    const double sliver = 1e-12 * length_squared(convex.bounds().size());
    std::vector<Plane> planes;
    for (std::size_t i = 0; i < convex.triangles.size(); ++i) {
        const Corners corners = convex.corners(i);
        const Vec3 normal = area_normal(corners);
        if (length(normal) <= sliver) continue;
        const Plane plane = Plane::through(corners[0], normalize(normal));
        // The triangles of one face follow each other.
        if (planes.empty() || dot(planes.back().normal, plane.normal) < 1 - 1e-14) planes.push_back(plane);
    }
    return planes;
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

// Each triangle gets its share, and the R2 sequence places them within it.
std::vector<SurfacePoint> spread_over(const Mesh& mesh, std::size_t count) {
    constexpr Vec2 stride(0.7548776662466927, 0.5698402909980532);
    const double per_area = static_cast<double>(count) / (2 * mesh.area());
    std::vector<SurfacePoint> points;
    Random random(1);
    Vec2 place(0.5);
    double owed = 0.5;
    for (const std::size_t i : random.shuffled(mesh.triangles.size())) {
        const Corners t = mesh.corners(i);
        const Vec3 normal = area_normal(t);
        for (owed += length(normal) * per_area; owed >= 1; owed -= 1) {
            place = fract(place + stride);
            const Vec2 within = place.x + place.y > 1 ? 1.0 - place : place;
            points.push_back({t[0] + (t[1] - t[0]) * within.x + (t[2] - t[0]) * within.y, normalize(normal)});
        }
    }
    return points;
}

}  // namespace hitlab::contact
