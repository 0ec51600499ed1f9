#pragma once

#include "core/trajectory/flight.hpp"

namespace hitlab {

/// A hole with geometry all round it, such as a window, a door or a hoop.
struct Opening {
    /// The centroid of its area, halfway through the wall.
    Vec3 center{0};
    /// Unit length, toward the side that it was found from.
    Vec3 normal{0, 0, 1};
    /// Its outline, in the plane through the centre.
    std::vector<Vec3> rim;
    double area = 0;
    /// Twice the distance from the centre to the nearest point of the rim.
    double width = 0;
    /// The thickness of the wall that it is in.
    double depth = 0;

    /// Returns whether a point lies within the rim, seen along the normal.
    [[nodiscard]] bool surrounds(const Vec3& point) const;
    bool operator==(const Opening&) const = default;
};

struct OpeningOptions {
    LayerMask layers = default_layers;
    /// Narrower openings are ignored.
    double min_width = 0;
    /// An opening is ignored if its rim is farther from the line of sight than this times its distance from the eye.
    double max_slope = 10;
};

/// Returns the first opening that a line of sight goes through before it hits a surface.
std::optional<Opening> opening_along(const World& world, const Ray& sight, const OpeningOptions& options = {});

/// Returns the smallest opening that a point is in, or no more than half its width away from.
std::optional<Opening> opening_at(const World& world, const Vec3& point, const OpeningOptions& options = {});

/// Returns the first opening that a flight goes through before it touches anything.
std::optional<Opening> opening_on(const World& world, const Flight& flight, const OpeningOptions& options = {});

enum class Passage : std::uint8_t {
    none,     ///< The flight misses, stays in the opening, or comes back out through it.
    touched,  ///< It gets through, after a contact with anything.
    clean,
};

/// A flight gets through when its centre goes in within the rim and comes out on the other side of the wall.
Passage passage(const Flight& flight, const Opening& opening);

}  // namespace hitlab
