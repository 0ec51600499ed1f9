#pragma once

#include "core/walk/reach.hpp"

namespace hitlab {

/// Moves that the character controller has made.
struct Way {
    struct Jump {
        /// The indices in `path` of the take-off and the landing.
        std::size_t from = 0, to = 0;
        /// The player steers toward this point at this speed.
        Vec3 target{0};
        double speed = 0;
    };

    /// The positions of the feet.
    std::vector<Vec3> path;
    std::vector<Jump> jumps;

    [[nodiscard]] double length() const;
    /// Returns the point that lies `distance` along the path, or its end.
    [[nodiscard]] Vec3 point_at(double distance) const;
    /// Adds a way that starts where this one ends.
    void append(const Way& next);
    /// Adds a trail of the controller that starts at the last point, without the points that lie in line.
    void add_trail(std::span<const Vec3> trail, double tolerance);
};

/// Has the player go through linked places again, and on to `last` if given. It cuts the corners that it safely can.
/// Returns nothing if it does not arrive.
std::optional<Way> replay(const CharacterController& controller, const Reach& reach,
                          std::span<const std::uint32_t> places, const CharacterPose* last = nullptr);

/// Replays the way from the start to each of the places, on all cores. What ways share is replayed once.
std::vector<std::optional<Way>> replay_to_each(const CharacterController& controller, const Reach& reach,
                                               std::span<const std::uint32_t> places);

}  // namespace hitlab
