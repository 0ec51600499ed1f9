#include "core/mesh/mesh.hpp"

#include <bit>
#include <numeric>
#include <unordered_map>

#include "core/base/random.hpp"

namespace hitlab {
namespace {

constexpr std::uint32_t no_vertex = ~0U;

std::uint64_t hash_place(const Vec3& p) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(p[axis] + 0.0)) * 0x9e3779b97f4a7c15;  // + 0.0 turns -0 into 0.
        hash ^= hash >> 32;
    }
    return hash * 0xbf58476d1ce4e5b9 >> 24;
}

/// Like first_coincident(), with a tolerance. A point joins only an unmerged point, so merges do not chain.
std::vector<std::uint32_t> first_within(std::span<const Vec3> points, double tolerance) {
    std::vector<std::uint32_t> first(points.size());
    std::unordered_multimap<std::uint64_t, std::uint32_t> kept;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        // Cells are two tolerances wide, so the eight around the nearest cell corner hold every neighbour.
        const Vec3 cell = points[i] / (2 * tolerance);
        first[i] = i;
        double nearest = tolerance;
        for (int corner = 0; corner < 8; ++corner) {
            const auto [begin, end] =
                kept.equal_range(hash_place(floor(cell - 0.5) + Vec3(corner & 1, corner >> 1 & 1, corner >> 2)));
            for (auto it = begin; it != end; ++it) {
                const double gap = distance(points[it->second], points[i]);
                if (gap > nearest) continue;
                nearest = gap;
                first[i] = it->second;
            }
        }
        if (first[i] == i) kept.emplace(hash_place(floor(cell)), i);
    }
    return first;
}

}  // namespace

Aabb Mesh::bounds() const {
    std::vector<std::uint8_t> used(vertices.size());
    for (const Triangle& triangle : triangles) used[triangle[0]] = used[triangle[1]] = used[triangle[2]] = 1;
    Aabb box;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        if (used[i]) box.grow(vertices[i]);
    }
    return box;
}

double Mesh::area() const {
    double twice = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) twice += length(area_normal(corners(i)));
    return twice / 2;
}

double Mesh::signed_volume() const {
    double sixfold = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Corners t = corners(i);
        sixfold += dot(t[0] - vertices[triangles[0][0]], area_normal(t));
    }
    return sixfold / 6;
}

void Mesh::append(const Mesh& other, const Affine& affine) {
    assert(&other != this);
    const auto base = static_cast<std::uint32_t>(vertices.size());
    const bool mirrored = determinant(affine.linear) < 0;
    for (const Vec3& vertex : other.vertices) vertices.push_back(affine(vertex));
    for (const auto& [a, b, c] : other.triangles)
        triangles.push_back({base + a, base + (mirrored ? c : b), base + (mirrored ? b : c)});
}

Mesh compacted(const Mesh& mesh) {
    Mesh result{.triangles = mesh.triangles};
    std::vector<std::uint32_t> new_index(mesh.vertices.size(), no_vertex);
    for (Triangle& triangle : result.triangles) {
        for (std::uint32_t& vertex : triangle) {
            if (new_index[vertex] == no_vertex) {
                new_index[vertex] = static_cast<std::uint32_t>(result.vertices.size());
                result.vertices.push_back(mesh.vertices[vertex]);
            }
            vertex = new_index[vertex];
        }
    }
    return result;
}

std::vector<std::uint32_t> first_coincident(std::span<const Vec3> points) {
    std::vector<std::uint32_t> table(std::bit_ceil(2 * points.size() + 1), no_vertex);
    std::vector<std::uint32_t> first(points.size());
    const std::size_t mask = table.size() - 1;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        std::size_t slot = hash_place(points[i]) & mask;
        while (table[slot] != no_vertex && points[table[slot]] != points[i]) slot = (slot + 1) & mask;
        if (table[slot] == no_vertex) table[slot] = i;
        first[i] = table[slot];
    }
    return first;
}

Mesh welded(const Mesh& mesh, double tolerance) {
    const auto first = tolerance > 0 ? first_within(mesh.vertices, tolerance) : first_coincident(mesh.vertices);
    Mesh result = mesh;
    for (Triangle& triangle : result.triangles) {
        for (std::uint32_t& vertex : triangle) vertex = first[vertex];
    }
    return compacted(result);
}

// Each triangle gets points in proportion to its area, and the R2 low-discrepancy sequence places them within it.
std::vector<SurfaceSample> sample_surface(const Mesh& mesh, std::size_t count) {
    constexpr Vec2 stride(0.7548776662466927, 0.5698402909980532);
    const double per_area = static_cast<double>(count) / (2 * mesh.area());
    std::vector<SurfaceSample> points;
    Random random(1);
    Vec2 place(0.5);
    double owed = 0.5;
    for (const std::size_t i : random.shuffled(mesh.triangles.size())) {
        const Corners t = mesh.corners(i);
        const Vec3 normal = area_normal(t);
        for (owed += length(normal) * per_area; owed >= 1; owed -= 1) {
            place = fract(place + stride);
            const Vec2 within = place.x + place.y > 1 ? 1.0 - place : place;
            points.push_back({t[0] + (t[1] - t[0]) * within.x + (t[2] - t[0]) * within.y, normalize(normal), i});
        }
    }
    return points;
}

}  // namespace hitlab
