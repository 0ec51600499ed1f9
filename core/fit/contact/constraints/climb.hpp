#pragma once

#include "core/walk/reach.hpp"

namespace hitlab::contact {

/// The places of a flood that any engine's controller gets to: by slopes that are not too steep, and by steps that are
/// not too high and have a tread. A capsule can get higher, by hanging on edges, but no game relies on that.
class Climb {
public:
    /// With `needs_width`, a way up must also be about as wide as the player, with deeper treads. `reach` must outlive
    /// the Climb.
    Climb(const CharacterController& walker, const Reach& reach, bool needs_width);

    [[nodiscard]] bool gets_to(std::uint32_t place) const { return footholds_[place].has_value(); }
    /// Returns whether a place is reached, and the player stands on a tread or a slope of that object there.
    [[nodiscard]] bool stands_on(std::uint32_t place, ObjectId object) const;
    /// Returns the positions of the feet from the start to a place that is reached.
    [[nodiscard]] std::vector<Vec3> path_to(std::uint32_t place) const;

private:
    /// What is under the middle of the player.
    struct Foothold {
        std::uint32_t from = 0;
        ObjectId object = no_object;
        /// The height of that surface, and how far the player has walked on it.
        double height = 0, run = 0;
        /// The height of the last surface that was long enough to stand on.
        double secure = 0;
    };

    [[nodiscard]] std::optional<Foothold> stride(const CharacterController& walker, std::uint32_t from,
                                                 std::uint32_t to) const;

    const Reach& reach_;
    bool needs_width_;
    std::vector<std::optional<Foothold>> footholds_;
};

}  // namespace hitlab::contact
