#pragma once

#include "core/fit/contact/piece.hpp"

// Low-polygon hulls that approximate `outline`, the convex hull of a piece, as an artist would model them. Each
// function returns a hull's corners.

namespace hitlab::contact {

/// Returns a box with the fewest bevels that bring it within `tolerance`. It contains the outline, and so keeps its
/// feet, its top and the faces that its neighbours touch.
std::vector<Vec3> bevelled_box(const Task& task, const Mesh& outline, std::span<const Plane> cuts, MirrorSet mirrors,
                               double tolerance);

/// Returns a lathed hull around one of the model's axes, or nothing unless the outline is that round.
std::vector<Vec3> lathe_hull(const Task& task, const Mesh& outline, double tolerance);

/// Returns as many of the outline's own corners as a hull may have.
std::vector<Vec3> inscribed_hull(const Task& task, const Mesh& outline, MirrorSet mirrors);

/// If the piece is a flight of stairs, returns ramps that start from the floor, the best first.
std::vector<std::vector<Vec3>> ramps_over(const Task& task, const ModelPiece& piece, const Mesh& outline);

}  // namespace hitlab::contact
