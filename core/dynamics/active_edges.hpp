#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// An engine collides with each triangle of a mesh alone, so a thing that slides over a flat floor runs into the edges
/// between them. This knows the edges that can truly be run into: borders, and those that jut out.
class ActiveEdges {
public:
    explicit ActiveEdges(const Mesh& mesh);

    /// For a contact at `point` on a triangle, with a body whose centre is at `center`: the triangle's own normal on
    /// that side, which is the true one unless the point is within `margin` of an active edge. Then nothing.
    [[nodiscard]] std::optional<Vec3> face_normal(std::size_t triangle, const Vec3& point, const Vec3& center,
                                                  double margin) const;
    [[nodiscard]] const Mesh& mesh() const { return mesh_; }

private:
    static constexpr std::uint8_t from_front = 1, from_behind = 2;

    Mesh mesh_;
    /// For each side of each triangle, from where it is active. A ridge is a groove from the other side.
    std::vector<std::uint8_t> sides_;
};

}  // namespace hitlab
