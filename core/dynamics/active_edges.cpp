#include "core/dynamics/active_edges.hpp"

#include <cassert>

#include "core/geometry/nearest.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {

ActiveEdges::ActiveEdges(const Mesh& mesh) : mesh_(welded(mesh)), sides_(3 * mesh.triangles.size()) {
    // The sine of 5 degrees. A flatter ridge is inactive, so that bodies slide over it.
    constexpr double min_sine = 0.087;
    const Adjacency adjacency(mesh_);
    for (std::uint32_t side = 0; side < sides_.size(); ++side) {
        const Vec3& start = mesh_.vertices[vertex_at(mesh_, side)];
        const Vec3 along = normalize_or(mesh_.vertices[vertex_at(mesh_, Adjacency::next(side))] - start, Vec3(0));
        const Vec3 front = normalize_or(area_normal(mesh_.corners(side / 3)), Vec3(0));
        sides_[side] = from_front | from_behind;
        // A neighbour deactivates the edge on the side that it leans toward, and on both sides if it is coplanar.
        for (std::uint32_t other = adjacency.across(side); other != side; other = adjacency.across(other)) {
            const Vec3 tip = mesh_.vertices[vertex_at(mesh_, Adjacency::previous(other))] - start;
            const Vec3 lean = normalize_or(tip - along * dot(tip, along), Vec3(0));
            const double rise = dot(lean, front);
            const double allowance = dot(lean, cross(along, front)) > 0 ? min_sine : -min_sine;
            if (rise > -allowance) sides_[side] &= from_behind;
            if (rise < allowance) sides_[side] &= from_front;
        }
    }
}

std::optional<Vec3> ActiveEdges::face_normal(std::size_t triangle, const Vec3& point, const Vec3& center,
                                             double margin) const {
    assert(triangle < mesh_.triangles.size());
    const Corners corners = mesh_.corners(triangle);
    const Vec3 front = normalize_or(area_normal(corners), Vec3(0));
    if (front == Vec3(0)) return std::nullopt;
    const bool is_in_front = dot(center - corners[0], front) >= 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const bool is_active = (sides_[3 * triangle + i] & (is_in_front ? from_front : from_behind)) != 0;
        if (is_active && distance(nearest_on_segment(corners[i], corners[(i + 1) % 3], point), point) <= margin)
            return std::nullopt;
    }
    return is_in_front ? front : -front;
}

}  // namespace hitlab
