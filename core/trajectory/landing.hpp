#pragma once

#include "core/trajectory/setup.hpp"

namespace hitlab {

/// A throw that is aimed by where its flight ends, after its bounces.
struct Landing {
    Vec3 direction{0};  ///< Unit length.
    Flight flight;
    /// How far from the target it ends.
    double miss = infinity;
    /// Whether that is within two radii, or 2% of the distance to the target.
    bool arrives = false;
};

/// Searches the directions of a throw at the setup's speed. Of those that arrive, it returns the one that suffers least
/// from errors in aim. If none does, it returns the nearest. Fails if the setup is not valid.
Result<Landing> land_at(const World& world, const ThrowSetup& setup, const Vec3& target);

}  // namespace hitlab
