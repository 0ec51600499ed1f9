#pragma once

#include "core/trajectory/flight.hpp"

namespace hitlab {

struct AimSolution {
    /// To throw with; it includes the thrower's own.
    Vec3 velocity{0};
    double time = 0;  ///< Of arrival.
    /// What it touches before its centre comes within two radii of the target, if anything.
    ObjectId blocked_by = no_object;
    /// Up to the target or the first contact.
    Flight flight;

    [[nodiscard]] bool clear() const { return blocked_by == no_object; }
};

struct Aim {
    /// The low arc, then the high one. None if the target is out of reach.
    std::vector<AimSolution> solutions;
    /// Relative to the thrower; infinite if no speed reaches the target.
    double min_speed = infinity;
};

/// The throws whose stepped path runs exactly through `to`, at `speed` relative to a thrower that moves at `carried`.
/// Flights of up to 20,000 steps count, or up to the options' points if those are more.
Result<Aim> aim(const World& world, const Vec3& from, const Vec3& to, double speed, const ThrowOptions& options = {},
                const Vec3& carried = Vec3(0));

}  // namespace hitlab
