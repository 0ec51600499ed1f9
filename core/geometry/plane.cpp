#include "core/geometry/plane.hpp"

#include <array>

#include "core/geometry/primitives.hpp"

namespace hitlab {
namespace {

/// Seidel's algorithm: when the best point so far violates the next constraint, the new best lies on that plane, and
/// the search recurses there with the earlier constraints. `fixed` holds orthonormal directions in which it may not
/// move.
std::optional<Vec3> nearest_on_flat(std::span<const Plane> planes, const Vec3& wanted, double tolerance,
                                    std::array<Vec3, 3>& fixed, std::size_t fixed_count) {
    Vec3 best = wanted;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        if (dot(planes[i].normal, best) >= planes[i].offset - tolerance) continue;
        Vec3 free = planes[i].normal;
        for (std::size_t k = 0; k < fixed_count; ++k) free -= fixed[k] * dot(fixed[k], free);
        const double freedom = length(free);
        if (fixed_count == fixed.size() || freedom < 1e-9) return std::nullopt;
        fixed[fixed_count] = free / freedom;
        const Vec3 on_plane =
            wanted + fixed[fixed_count] * ((planes[i].offset - dot(planes[i].normal, wanted)) / freedom);
        const std::optional<Vec3> found = nearest_on_flat(planes.first(i), on_plane, tolerance, fixed, fixed_count + 1);
        if (!found) return std::nullopt;
        best = *found;
    }
    return best;
}

}  // namespace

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

std::optional<Vec3> nearest_within(std::span<const Plane> planes, const Vec3& wanted, double tolerance) {
    std::array<Vec3, 3> fixed{};
    return nearest_on_flat(planes, wanted, tolerance, fixed, 0);
}

}  // namespace hitlab
