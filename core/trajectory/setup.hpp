#pragma once

#include "core/base/progress.hpp"
#include "core/trajectory/flight.hpp"

namespace hitlab {

/// All the numbers of one throw, as a scene keeps them.
struct ThrowSetup {
    Vec3 from{0, 1.5, 0};
    Vec3 direction{0, 0.6, -0.8};  ///< Of any length.
    double speed = 10;
    Vec3 carried{0};  ///< The thrower's own velocity.
    ThrowOptions options;
    double blast_radius = 3;

    [[nodiscard]] Vec3 velocity() const { return normalize_or(direction, Vec3(0)) * speed + carried; }
    bool operator==(const ThrowSetup&) const = default;
};

struct SpreadOptions {
    int count = 1000;
    /// Standard deviations: of the direction, on each of two axes, and of the speed.
    double degrees = 1.5;
    double speed_percent = 3;

    bool operator==(const SpreadOptions&) const = default;
};

/// Where throws with random errors end. The same options give the same points.
Result<std::vector<Vec3>> spread(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                                 Progress* progress = nullptr);

/// From 0 to 1.
double share_within(std::span<const Vec3> points, const Sphere& target);

/// For each object that a blast reaches with nothing in the way, a point of it that is in sight; the nearest first.
/// Sight is tested to each object's nearest point and along 512 even rays, so a sliver behind cover can be missed.
std::vector<Hit> in_blast(const World& world, const Sphere& blast, LayerMask layers);

}  // namespace hitlab
