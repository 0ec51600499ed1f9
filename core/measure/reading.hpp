#pragma once

#include "core/base/text.hpp"
#include "core/measure/geodesic.hpp"
#include "core/measure/measurement.hpp"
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

/// The value of a measurement, with what it takes to draw it.
struct Reading {
    /// A length, or degrees for an angle.
    double value = 0;
    /// A path's straight distance, or a girth's taut tape.
    std::optional<double> shortcut;
    std::vector<Vec3> line, shortcut_line;
    std::vector<std::pair<Vec3, Vec3>> gaps;
    bool follows_border = false;
    double seconds = 0;
};

/// Returns the reading of a ruler, which needs no surface.
Reading straight_reading(std::span<const Vec3> points);

/// Evaluates a measurement whose points are in the surface's space. Except for a ruler's, they snap to the surface.
Result<Reading> take_reading(const Surface& surface, const Measurement& measurement, Progress* progress = nullptr);

/// Returns a plane sweep for each leg of a path.
Result<std::vector<PlaneSweep>> sweep_legs(const Surface& surface, const Measurement& path,
                                           const SweepOptions& options);

/// Returns text such as "12.34 cm".
std::string format_length(double metres, const LengthUnit& unit);
/// Returns the reading's value with its unit.
std::string format_reading(const Measurement& measurement, const Reading& reading, const LengthUnit& unit);

}  // namespace hitlab
