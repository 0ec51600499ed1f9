#pragma once

#include "core/fit/fit.hpp"

// Random lines only ever come near to a shape. Some models have an exact answer, which these find.

namespace hitlab::search {

/// The one part that a convex model is, if the options' kind has such a part.
std::optional<Shape> convex_whole(const ColliderPtr& model, const FitOptions& options);

/// A blocky model cut into boxes or hulls along its own faces, with the locked parts first. None if it takes more than
/// the options allow.
std::vector<Shape> exact_blocks(const ColliderPtr& model, const FitOptions& options, Progress* progress);

}  // namespace hitlab::search
