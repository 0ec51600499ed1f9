#pragma once

#include "core/trajectory/landing.hpp"
#include "core/walk/standing_room.hpp"

namespace hitlab::ops {

/// The throws that end in a goal from anywhere that a player can reach.
struct ThrowMap {
    /// For each spot, the rough share of the best throw that was found nearby. It is 0 if none was.
    std::vector<float> shares;
    /// The best throws from places well apart. They start outside the blast, unless only places in it have one.
    Landings landings;
};

/// Throws from the eyes of a player at some hundreds of places, on all cores. The setup must have a goal; its start
/// and its direction are not used. `preview` is given the result so far.
Result<ThrowMap> land_from_anywhere(const World& world, const StandingRoom& room, const ThrowSetup& setup,
                                    const SpreadOptions& errors, const ObjectNames& names, Progress* progress = nullptr,
                                    const std::function<void(const ThrowMap&)>& preview = {});

}  // namespace hitlab::ops
