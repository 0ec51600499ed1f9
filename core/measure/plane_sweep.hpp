#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct SweepOptions {
    int samples = 40;    ///< Along the chord, with its ends.
    double degrees = 5;  ///< Between two directions.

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

/// The approximation that games use. For each direction round the chord, points of the chord are projected onto the
/// surface from outside; the shortest such line without a miss wins. It may cross between pieces, and may cut corners.
Result<PlaneSweep> plane_sweep(const Surface& surface, const Vec3& from, const Vec3& to,
                               const SweepOptions& options = {});

}  // namespace hitlab
