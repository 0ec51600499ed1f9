#include "core/mesh/hull_faces.hpp"

#include "core/mesh/adjacency.hpp"
#include "core/mesh/ear_clipping.hpp"

namespace hitlab {
namespace {

constexpr std::uint32_t no_face = ~0U;

/// Returns each triangle's face number. A face grows from its largest triangle, whose plane is the most accurate.
std::vector<std::uint32_t> label_faces(const Mesh& hull, const Adjacency& adjacency, double tolerance) {
    std::vector<std::pair<double, std::uint32_t>> by_area;
    for (std::uint32_t i = 0; i < hull.triangles.size(); ++i)
        by_area.emplace_back(-length(area_normal(hull.corners(i))), i);
    std::ranges::sort(by_area);
    std::vector<std::uint32_t> faces(hull.triangles.size(), no_face);
    std::vector<std::uint32_t> front;
    for (const auto& [area, seed] : by_area) {
        if (faces[seed] != no_face) continue;
        const Vec3 origin = hull.corners(seed)[0];
        const Vec3 normal = normalize_or(area_normal(hull.corners(seed)), Vec3(1));
        faces[seed] = seed;
        for (front = {seed}; !front.empty();) {
            const std::uint32_t triangle = front.back();
            front.pop_back();
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                const std::uint32_t other = adjacency.across(side);
                const Vec3& apex = hull.vertices[vertex_at(hull, Adjacency::previous(other))];
                if (faces[other / 3] != no_face || std::abs(dot(apex - origin, normal)) > tolerance) continue;
                faces[other / 3] = seed;
                front.push_back(other / 3);
            }
        }
    }
    return faces;
}

}  // namespace

void append_hull_face(std::span<const std::uint32_t> ring, std::vector<Triangle>& triangles) {
    if (ring.size() > max_fan_corners) return triangulate_convex({ring.begin(), ring.end()}, triangles);
    for (std::size_t i = 2; i < ring.size(); ++i) triangles.push_back({ring[0], ring[i - 1], ring[i]});
}

std::optional<std::vector<Triangle>> merge_coplanar_faces(const Mesh& hull, double tolerance) {
    const Adjacency adjacency(hull);
    const auto side_count = static_cast<std::uint32_t>(3 * hull.triangles.size());
    const std::vector<std::uint32_t> faces = label_faces(hull, adjacency, tolerance);
    const auto is_rim = [&](std::uint32_t side) { return faces[side / 3] != faces[adjacency.across(side) / 3]; };
    // A corner is a vertex at which at least three faces meet.
    std::vector<int> faces_at(hull.vertices.size());
    for (std::uint32_t side = 0; side < side_count; ++side) {
        const std::uint32_t other = adjacency.across(side);
        if (adjacency.across(other) != side || vertex_at(hull, other) == vertex_at(hull, side)) return std::nullopt;
        if (is_rim(side)) ++faces_at[vertex_at(hull, side)];
    }

    std::vector<Triangle> triangles;
    std::vector<bool> is_walked(side_count);
    std::vector<bool> is_done(hull.triangles.size());
    std::vector<std::uint32_t> ring;
    for (std::uint32_t first = 0; first < side_count; ++first) {
        if (is_walked[first] || !is_rim(first)) continue;
        ring.clear();
        for (std::uint32_t side = first; !is_walked[side];) {
            is_walked[side] = true;
            if (faces_at[vertex_at(hull, side)] >= 3) ring.push_back(vertex_at(hull, side));
            for (side = Adjacency::next(side); !is_rim(side);) side = Adjacency::next(adjacency.across(side));
        }
        if (ring.size() < 3 || is_done[faces[first / 3]]) return std::nullopt;
        is_done[faces[first / 3]] = true;
        append_hull_face(ring, triangles);
    }
    return triangles;
}

}  // namespace hitlab
