#pragma once

#include "core/collider/collider.hpp"

// The gap between a model and its collider: their two-sided Hausdorff distance, ignoring hidden faces of the collider.

namespace hitlab {

class DistanceTarget;

/// A face is hidden if another part, or the floor, is within this share of the model's diagonal.
inline constexpr double hiding_reach = 0.005;

struct SurfaceGap {
    /// The largest distance from the collider's outer surface to the model's surface.
    double bulge = 0;
    /// The largest distance from the model's surface to the collider's solid.
    double uncovered = 0;
    /// Where the larger of the two occurs.
    Vec3 place{0};

    [[nodiscard]] double gap() const { return std::max(bulge, uncovered); }
};

/// Measures to within 0.4% or `slack`, whichever is more. `surface` holds the model's triangles. `floor` is the height
/// of a floor that hides the collider's underside, or minus infinity for none.
SurfaceGap measure_gap(const DistanceTarget& model, const Mesh& surface, const DistanceTarget& collider, double slack,
                       double floor);

/// Measures with no floor, as for a robot's link. The slack is 0.01% of the model's size, or 0.1% for several spheres.
SurfaceGap measure_gap(const ColliderPtr& model, const ColliderPtr& collider);

}  // namespace hitlab
