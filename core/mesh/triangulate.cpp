#include "core/mesh/triangulate.hpp"

#include "core/mesh/ear_clipping.hpp"

namespace hitlab {

void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles) {
    const auto count = static_cast<std::uint32_t>(polygon.size());
    Vec3 normal(0);
    for (std::uint32_t i = 2; i < count; ++i) normal += area_normal({polygon[0], polygon[i - 1], polygon[i]});

    // Most polygons are a fan from their first corner, which is also how other programs triangulate them.
    bool is_fan = true;
    for (std::uint32_t i = 2; i < count && is_fan; ++i)
        is_fan = dot(area_normal({polygon[0], polygon[i - 1], polygon[i]}), normal) > 0;
    // A large planar polygon is the same surface however it is cut, so it avoids the fan's slivers.
    if (is_fan && count > max_fan_corners) {
        const double tolerance = 1e-5 * Aabb::of(polygon).diagonal() * length(normal);
        is_fan = std::ranges::any_of(
            polygon, [&](const Vec3& corner) { return std::abs(dot(corner - polygon[0], normal)) > tolerance; });
    }
    if (is_fan || normal == Vec3(0)) {
        for (std::uint32_t i = 2; i < count; ++i) triangles.push_back({0, i - 1, i});
        return;
    }
    const int z = largest_axis(absolute(normal));
    std::vector<Vec2> outline;
    outline.reserve(count);
    for (const Vec3& corner : polygon) {
        const Vec3 p = corner - polygon[0];
        outline.emplace_back(p[(z + 1) % 3], p[(z + 2) % 3] * std::copysign(1.0, normal[z]));
    }
    clip_ears(std::move(outline), triangles);
}

}  // namespace hitlab
