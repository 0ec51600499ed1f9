#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct SweepOptions {
    int samples = 40;    ///< The points along the chord, including its ends.
    double degrees = 5;  ///< The angle between two directions.

    bool operator==(const SweepOptions&) const = default;
};

struct PlaneSweep {
    struct Attempt {
        Vec3 direction;  ///< From the chord to where the rays start.
        /// Empty if a ray missed.
        std::vector<Vec3> points;
        double length = infinity;
    };

    std::vector<Attempt> attempts;
    std::size_t best = 0;

    [[nodiscard]] const Attempt& shortest() const { return attempts[best]; }
};

/// Approximates a geodesic as games do. For each direction round the chord, it projects points of the chord onto the
/// surface from outside, and the shortest polyline without a miss wins. It may cross between pieces, and cut corners.
Result<PlaneSweep> plane_sweep(const Surface& surface, const Vec3& from, const Vec3& to,
                               const SweepOptions& options = {});

}  // namespace hitlab
