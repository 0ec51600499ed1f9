#pragma once

#include "core/fit/common/distance.hpp"
#include "core/robot/robot.hpp"

// A link's own collision geometry is often close, but a little too small. Grown to enclose the link, it competes with
// the fit, so that no link comes out worse than it went in.

namespace hitlab {

/// Measures a collider against a link's visuals, of which only `exposed` must be covered. What a closed mesh
/// surrounds is covered too, and what the visuals surround does not bulge.
SurfaceGap measure_link_gap(const ColliderPtr& visual, const Mesh& exposed, const ColliderPtr& collider);

struct OwnGeometry {
    /// The link's own collider if that encloses it, or else a grown copy. It is null if that would bulge too far.
    ColliderPtr enclosing;
    SurfaceGap gap;
};

/// The link must have visuals and collision geometry. That grows by at most `max_growth`, and then by `padding`.
OwnGeometry judge_own_geometry(const Link& link, const Mesh& exposed, double max_growth, double padding);

}  // namespace hitlab
