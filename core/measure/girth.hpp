#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct Girth {
    double length = 0;  ///< Along the surface, with the bridges.
    double tape = 0;    ///< Of a taut tape, which spans hollows.
    /// Closed: each ends at its first point.
    std::vector<Vec3> path, tape_path;
    /// The straight bridges across holes in the surface.
    std::vector<std::pair<Vec3, Vec3>> gaps;
};

/// The loop nearest to `at` in which the plane through it cuts the surface. Gaps of up to 15% of the loop's length
/// are bridged; with a wider one there is no loop.
Result<Girth> girth(const Surface& surface, const Vec3& at, const Vec3& normal = {0, 1, 0});

/// The way from a point of the surface straight through to its other side. Fails if there is none.
Result<std::pair<Vec3, Vec3>> thickness(const Surface& surface, const SurfacePoint& point, const Vec3& outward);

}  // namespace hitlab
