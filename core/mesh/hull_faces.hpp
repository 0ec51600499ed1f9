#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Appends the triangles of one face of a hull, whose corners run counter-clockwise.
void append_hull_face(std::span<const std::uint32_t> ring, std::vector<Triangle>& triangles);

/// The same closed, convex surface with one face for each of its planes, and without the vertices that lie within
/// `tolerance` of a face or an edge. Nothing if rounding leaves a face that is no polygon.
std::optional<std::vector<Triangle>> with_whole_faces(const Mesh& hull, double tolerance);

}  // namespace hitlab
