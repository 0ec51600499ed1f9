#pragma once

#include <cstdint>
#include <vector>

#include "core/base/math.hpp"
#include "core/geometry/nearest.hpp"

namespace hitlab {

/// Simplifies a polyline to within `tolerance` (Douglas-Peucker), and appends all of it but its first point to `kept`.
inline void append_simplified(std::span<const Vec3> line, double tolerance, std::vector<Vec3>& kept) {
    assert(!line.empty());
    const auto offset = [&](const Vec3& point) {
        return distance(point, nearest_on_segment(line.front(), line.back(), point));
    };
    const auto farthest = std::ranges::max_element(line, {}, offset);
    if (offset(*farthest) <= tolerance || farthest == line.begin() || farthest + 1 == line.end())
        return kept.push_back(line.back());
    append_simplified({line.begin(), farthest + 1}, tolerance, kept);
    append_simplified({farthest, line.end()}, tolerance, kept);
}

/// Returns the indices of the corners of the 2D convex hull of `points`, counter-clockwise.
std::vector<std::uint32_t> convex_outline(std::span<const Vec2> points);

}  // namespace hitlab
