#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/primitives.hpp"

namespace hitlab {

/// Sparks that fly out from a ball. Each one's place is a formula of the time, so there is no state to step.
struct Particles {
    int count = 40;
    double lifetime = 1.5;
    double start_radius = 0;
    double speed = 0.5;  ///< The fastest one's, at its start. All slow to a halt as they fade.
    double gravity = 0;
    double size = 0.05;
    /// Whether they keep coming. Otherwise all start at time 0.
    bool loops = true;
};

struct Spark {
    Sphere ball;
    double opacity = 1;
};

/// Those that are alive at `time`.
std::vector<Spark> sparks_at(const Particles& particles, double time, std::uint64_t seed);

}  // namespace hitlab
