#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/geometry/primitives.hpp"

namespace hitlab {

/// Vertex indices, counter-clockwise seen from the front.
using Triangle = std::array<std::uint32_t, 3>;

/// A triangle soup with shared vertices. It need not be closed, connected or manifold.
struct Mesh {
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;

    [[nodiscard]] Corners corners(std::size_t triangle) const {
        const Triangle& t = triangles[triangle];
        return {vertices[t[0]], vertices[t[1]], vertices[t[2]]};
    }
    /// Returns the bounds of the vertices that triangles use.
    [[nodiscard]] Aabb bounds() const;
    [[nodiscard]] double area() const;
    /// The volume is meaningful only for a closed mesh. It is negative if the mesh is inside out.
    [[nodiscard]] double signed_volume() const;

    /// Adds a transformed copy of another mesh. A mirroring transform reverses the winding, so fronts stay outside.
    void append(const Mesh& other, const Affine& affine = {});
};

/// Returns the mesh without the vertices that no triangle uses.
Mesh compacted(const Mesh& mesh);

/// Returns for each point the lowest index of a point at exactly the same position.
std::vector<std::uint32_t> first_coincident(std::span<const Vec3> points);

/// Merges the vertices that lie within `tolerance` of each other. Triangles keep their order and number, so some may be
/// left with a repeated vertex.
Mesh welded(const Mesh& mesh, double tolerance = 0);

inline bool repeats_a_vertex(const Triangle& t) {
    return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
}

struct SurfaceSample {
    Vec3 point{0};
    Vec3 normal{0};
    std::size_t triangle = 0;
};

/// Returns about `count` points, distributed uniformly by area. They are the same on every call.
std::vector<SurfaceSample> sample_surface(const Mesh& mesh, std::size_t count);

}  // namespace hitlab
