#pragma once

#include "core/base/progress.hpp"
#include "core/trajectory/flight.hpp"

namespace hitlab {

/// The parameters of one throw, as a scene stores them.
struct ThrowSetup {
    static constexpr double usual_fuse = 3;

    Vec3 from{0, 1.5, 0};
    Vec3 direction{0, 0.6, -0.8};  ///< It may have any length.
    double speed = 10;
    Vec3 carried{0};  ///< The thrower's own velocity.
    ThrowOptions options;
    double blast_radius = 3;
    /// Where the flight should end, if it was aimed by that.
    std::optional<Sphere> goal;

    [[nodiscard]] Vec3 velocity() const { return normalize_or(direction, Vec3(0)) * speed + carried; }
    bool operator==(const ThrowSetup&) const = default;
};

struct SpreadOptions {
    int count = 1000;
    /// The standard deviations of the direction, on each of two axes, and of the speed.
    double degrees = 1.5;
    double speed_percent = 3;

    bool operator==(const SpreadOptions&) const = default;
};

/// Returns a throw with random errors in its direction and its speed.
ThrowSetup with_errors(ThrowSetup setup, const SpreadOptions& options, std::size_t seed);

/// Returns the end points of throws with random errors. The same options give the same points.
Result<std::vector<Vec3>> spread(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                                 Progress* progress = nullptr);

/// Returns the fraction of the points that lie in `target`, from 0 to 1.
double share_within(std::span<const Vec3> points, const Sphere& target);

/// Returns a visible point of each object that a blast has a line of sight to, the nearest first. Sight is tested to
/// each object's closest point and along 512 evenly spread rays, so a sliver behind cover can be missed.
std::vector<Hit> in_blast(const World& world, const Sphere& blast, LayerMask layers);

}  // namespace hitlab
