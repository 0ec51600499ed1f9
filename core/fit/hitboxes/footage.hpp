#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/limbs.hpp"
#include "core/fit/search/motions.hpp"

namespace hitlab::hitboxes {

/// All that the search knows of a character: lines that were cast at it in many poses. Each pose has its bounds centred
/// on the origin and a diagonal of 1, and a limb is a bone of the Motions.
struct PoseSamples {
    /// A point of the skin that a line met.
    struct Sighting {
        search::Point position{0};
        std::uint16_t pose = 0;
        int limb = 0;
    };

    search::Motions motions;
    /// Both in random order.
    std::vector<search::Probe> probes;
    std::vector<Sighting> sightings;
    /// The share of the probes that are hits.
    double hit_share = 0;

    /// About `hits` of its probes hit. It is empty if `progress` was cancelled.
    static PoseSamples of(const Physique& physique, const Limbs& limbs, std::size_t hits, const Progress* progress);

    /// A sighting in the coordinates of a limb's parts.
    [[nodiscard]] search::Point seen_from(int limb, const Sighting& sighting) const {
        return motions.at_rest({.origin = sighting.position, .pose = sighting.pose}, limb).origin;
    }
};

}  // namespace hitlab::hitboxes
