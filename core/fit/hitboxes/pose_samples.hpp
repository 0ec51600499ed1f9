#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/limbs.hpp"
#include "core/fit/search/motions.hpp"

namespace hitlab::hitboxes {

/// The search's only view of a character: lines that were cast at it in many poses. Each pose is normalised to bounds
/// that are centred on the origin and have a diagonal of 1. The bones of `motions` are the limbs.
struct PoseSamples {
    /// A point of the skin that a line hit.
    struct SkinHit {
        search::Point position{0};
        std::uint16_t pose = 0;
        int limb = 0;
    };

    search::Motions motions;
    /// Both lists are in random order.
    std::vector<search::Probe> probes;
    std::vector<SkinHit> skin_hits;
    /// The share of the probes that are hits.
    double hit_share = 0;

    /// Casts lines until about `hits` of them hit. The result is empty if `progress` is cancelled.
    static PoseSamples of(const Physique& physique, const Limbs& limbs, std::size_t hits, const Progress* progress);

    /// Returns a hit point in the coordinates of a limb's parts.
    [[nodiscard]] search::Point seen_from(int limb, const SkinHit& skin_hit) const {
        return motions.at_rest({.origin = skin_hit.position, .pose = skin_hit.pose}, limb).origin;
    }
};

}  // namespace hitlab::hitboxes
