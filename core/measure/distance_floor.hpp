#pragma once

#include "core/base/progress.hpp"
#include "core/measure/surface.hpp"

namespace hitlab {

/// For each vertex, a length that no way over the surface from there to `goal` is shorter than. As far out as `start`
/// it is within a few percent of the true distance. Its cost is linear in that area. Empty if the surface defeats it,
/// or if it is cancelled.
std::vector<double> distance_floor(const Surface& surface, const SurfacePoint& goal, const SurfacePoint& start,
                                   const Progress* progress = nullptr);

}  // namespace hitlab
