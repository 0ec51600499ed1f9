#pragma once

#include "core/trajectory/flight.hpp"

namespace hitlab {

struct AimSolution {
    /// The launch velocity, which includes the thrower's own.
    Vec3 velocity{0};
    double time = 0;  ///< The time of arrival.
    /// The object that the projectile hits before its centre is within two radii of the target, or no_object.
    ObjectId blocked_by = no_object;
    /// The flight up to the target or the first contact.
    Flight flight;

    [[nodiscard]] bool clear() const { return blocked_by == no_object; }
};

struct Aim {
    /// The low arc, then the high one. It is empty if the target is out of reach.
    std::vector<AimSolution> solutions;
    /// The minimum speed relative to the thrower. It is infinite if no speed reaches the target.
    double min_speed = infinity;
};

/// Solves for the throws whose stepped path runs exactly through `to`, at `speed` relative to a thrower that moves at
/// `carried`. It considers flights of up to 20,000 steps, or `options.points` if that is more.
Result<Aim> aim(const World& world, const Vec3& from, const Vec3& to, double speed, const ThrowOptions& options = {},
                const Vec3& carried = Vec3(0));

}  // namespace hitlab
