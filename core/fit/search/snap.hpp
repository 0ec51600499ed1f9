#pragma once

#include "core/fit/search/restructure.hpp"

namespace hitlab::search {

/// Gradient descent leaves each face slightly off. This snaps and simplifies parts where that costs nothing: a hull
/// that is nearly a box becomes one, a very short capsule becomes a sphere, and a box's faces move onto the model's
/// flat faces. Returns the shapes in the model's space. If `may_move` is false, the parts are only converted.
std::vector<Shape> finish_parts(std::span<const SearchPart> parts, const Mesh& mesh, const Problem& problem,
                                bool may_move);

}  // namespace hitlab::search
