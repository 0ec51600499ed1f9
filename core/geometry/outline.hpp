#pragma once

#include <cstdint>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// Returns the indices of the corners of the 2D convex hull of `points`, counter-clockwise.
std::vector<std::uint32_t> convex_outline(std::span<const Vec2> points);

}  // namespace hitlab
