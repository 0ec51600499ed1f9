#pragma once

#include "core/fit/contact/piece.hpp"

// Hulls of few corners that stand for the convex `outline` of a piece, as an artist would make them. Each function
// returns corners.

namespace hitlab::contact {

/// A box with as few bevels as bring it within `tolerance`. It holds the outline, and so keeps its feet, its top and
/// the faces that its neighbours touch.
std::vector<Vec3> carved_hull(const Task& task, const Mesh& outline, std::span<const Plane> cuts, MirrorSet mirrors,
                              double tolerance);

/// Regular rings about one of the model's axes. Empty unless the outline is that round.
std::vector<Vec3> turned_hull(const Task& task, const Mesh& outline, double tolerance);

/// As many of the outline's own corners as a hull may have.
std::vector<Vec3> inscribed_hull(const Task& task, const Mesh& outline, MirrorSet mirrors);

/// If the piece is a flight of stairs: ramps that start from the floor, the best first.
std::vector<std::vector<Vec3>> ramps_over(const Task& task, const Piece& piece, const Mesh& outline);

}  // namespace hitlab::contact
