#pragma once

#include "core/base/progress.hpp"
#include "core/measure/surface.hpp"

namespace hitlab {

struct SurfacePath {
    double length = 0;  ///< In the units of the surface's mesh.
    /// The polyline from start to end, in the mesh's space, with a point on every edge that it crosses.
    std::vector<Vec3> points;
    /// Whether it bends round the border of a hole or an open edge, and would be shorter without that.
    bool follows_border = false;
};

/// Returns the exact geodesic, the shortest path over the surface. Both points must come from this surface's snap(). It
/// crosses a fin or an inner wall only if it ends on one or there is no other path. Fails if the points are on separate
/// pieces, if the search would take more than 1 GB of memory, or if it is cancelled through `progress`.
Result<SurfacePath> shortest_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                  Progress* progress = nullptr);

}  // namespace hitlab
