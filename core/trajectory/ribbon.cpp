#include "core/trajectory/ribbon.hpp"

namespace hitlab {
namespace {

/// Returns a unit vector across each segment. A segment parallel to the facing direction takes its neighbour's.
std::vector<Vec3> segment_sides(std::span<const Vec3> points, const RibbonOptions& options) {
    std::vector<Vec3> sides;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec3 facing = normalize_or(options.eye ? *options.eye - points[i] : options.up, {0, 1, 0});
        const Vec3 side = cross(normalize_or(points[i] - points[i - 1], Vec3(0)), facing);
        sides.push_back(length(side) > 1e-6 ? normalize(side) : Vec3(0));
    }
    const auto first = std::ranges::find_if(sides, [](const Vec3& side) { return side != Vec3(0); });
    Vec3 last = first != sides.end() ? *first : basis_around(normalize_or(points[1] - points[0], {0, 1, 0}))[0];
    for (Vec3& side : sides) last = side = side == Vec3(0) ? last : side * std::copysign(1.0, dot(side, last));
    return sides;
}

}  // namespace

Ribbon make_ribbon(std::span<const Vec3> points, const RibbonOptions& options) {
    Ribbon ribbon;
    if (points.size() < 2) return ribbon;
    const std::vector<Vec3> sides = segment_sides(points, options);
    ribbon.mesh.vertices.reserve(2 * points.size());
    ribbon.mesh.triangles.reserve(2 * points.size());
    ribbon.uvs.reserve(2 * points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const std::uint32_t before = i - std::min(i, 1U);
        const Vec3 half =
            normalize(sides[before] + sides[std::min<std::size_t>(i, sides.size() - 1)]) * (options.width / 2);
        ribbon.length += distance(points[before], points[i]);
        ribbon.mesh.vertices.insert(ribbon.mesh.vertices.end(), {points[i] - half, points[i] + half});
        ribbon.uvs.insert(ribbon.uvs.end(), {{0, ribbon.length}, {1, ribbon.length}});
        if (i > 0)
            ribbon.mesh.triangles.insert(ribbon.mesh.triangles.end(),
                                         {{2 * i - 2, 2 * i - 1, 2 * i + 1}, {2 * i - 2, 2 * i + 1, 2 * i}});
    }
    for (Vec2& uv : ribbon.uvs) uv.y = ribbon.length > 0 ? uv.y / ribbon.length : 0;
    return ribbon;
}

}  // namespace hitlab
