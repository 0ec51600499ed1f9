#pragma once

#include <cstdint>

namespace hitlab {

enum class Motion : std::uint8_t {
    automatic,  ///< Fixed if its collider is flat, as a floor's is, or a large concave mesh, as a level's is.
    moving,
    fixed,
};

/// How an object behaves as a rigid body. Against a fixed object its own bounciness and friction hold; those of two
/// moving ones multiply.
struct BodySettings {
    Motion motion = Motion::automatic;
    double mass = 1;
    /// The share of its speed along the normal that a bounce keeps.
    double bounciness = 0.2;
    double friction = 0.6;

    bool operator==(const BodySettings&) const = default;
};

}  // namespace hitlab
