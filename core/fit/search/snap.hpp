#pragma once

#include "core/fit/search/restructure.hpp"

namespace hitlab::search {

/// Descent leaves a face within a hair of where it belongs. This makes parts plain and exact where that costs nothing:
/// a hull that is nearly a box becomes one, a capsule without length a sphere, and a box's faces move onto the flat
/// faces of the model that they lie along. Returns the shapes, in the model's space.
/// `may_move` is false for parts that must stay exactly as they are.
std::vector<Shape> finish_parts(std::span<const SearchPart> parts, const Mesh& mesh, const Problem& problem,
                                bool may_move);

}  // namespace hitlab::search
