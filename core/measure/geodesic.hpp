#pragma once

#include "core/base/progress.hpp"
#include "core/measure/surface.hpp"

namespace hitlab {

struct SurfacePath {
    double length = 0;
    /// From start to end, with a point on every edge that it crosses.
    std::vector<Vec3> points;
    /// Whether it bends round the rim of a hole or an open edge, and would be shorter without that.
    bool follows_border = false;
};

/// The exact shortest path over the surface. Fails if the points are on separate pieces, or if the search would
/// take more than 1 GB of memory.
Result<SurfacePath> shortest_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                  Progress* progress = nullptr);

}  // namespace hitlab
