#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// The active edges of a mesh: its boundary and its convex edges. An engine collides with each triangle separately, so
/// a body that slides over a flat floor has ghost collisions with the other, internal edges.
class ActiveEdges {
public:
    explicit ActiveEdges(const Mesh& mesh);

    /// Returns the triangle's face normal on the side of a body centred at `center`, which is the correct normal for a
    /// contact at `point`. Returns nothing if the point is within `margin` of an active edge.
    [[nodiscard]] std::optional<Vec3> face_normal(std::size_t triangle, const Vec3& point, const Vec3& center,
                                                  double margin) const;
    [[nodiscard]] const Mesh& mesh() const { return mesh_; }

private:
    static constexpr std::uint8_t from_front = 1, from_behind = 2;

    Mesh mesh_;
    /// For each edge of each triangle, the sides on which it is active. A ridge is a groove from the other side.
    std::vector<std::uint8_t> sides_;
};

}  // namespace hitlab
