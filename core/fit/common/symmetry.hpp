#pragma once

#include "core/fit/common/distance.hpp"

namespace hitlab {

/// How far the mirror image of a symmetric model may lie from the model.
struct MirrorTolerance {
    /// The limit on the mean distance, in which no point counts as farther than `cap`.
    double mean = 0;
    double cap = infinity;
    /// The limit on the largest distance.
    double max = infinity;
};

/// Returns the mean distance from the mirrored surface to the model, or nothing if the model is not symmetric in that
/// plane. `surface` holds the model's triangles.
std::optional<double> mirror_error(const DistanceTarget& model, const Mesh& surface, const Plane& mirror,
                                   const MirrorTolerance& tolerance);

/// Returns the best plane of symmetry, if the mirror image lies within 0.35% of the diagonal on average. It tries the
/// coordinate axes, the principal axes and those of the smallest bounding box.
std::optional<Plane> find_mirror(const ColliderPtr& model);

}  // namespace hitlab
