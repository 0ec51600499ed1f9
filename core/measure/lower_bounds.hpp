#pragma once

#include "core/base/progress.hpp"
#include "core/measure/surface.hpp"

namespace hitlab {

/// Returns for each vertex a lower bound on its geodesic distance to `goal`, for use as an A* heuristic. As far out as
/// `start` it is within a few percent of the true distance, and its cost is linear in that area. The result is empty if
/// the marching does not converge or is cancelled.
std::vector<double> distance_lower_bounds(const Surface& surface, const SurfacePoint& goal, const SurfacePoint& start,
                                          const Progress* progress = nullptr);

}  // namespace hitlab
