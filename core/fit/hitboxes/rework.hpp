#pragma once

#include "core/fit/hitboxes/footage.hpp"
#include "core/fit/search/descent.hpp"

// The changes to a character's parts that descent cannot make. A part's bone is the index of its limb. A part on a limb
// that has a twin comes with one on that twin, right after it, and the two are always changed together.

namespace hitlab::hitboxes {

/// What a search works with.
struct Casting {
    const Limbs& limbs;
    const PoseSamples& footage;
    std::vector<search::PartType> types;
    search::Objective objective;
    int max_parts = 16;

    /// Moves parts down the slope, and keeps them symmetric.
    void descend(std::span<search::SearchPart> parts, std::span<const search::Probe> probes, search::Schedule schedule,
                 Random& random) const;
    /// What having parts on these limbs is worth, beside the agreement and in its unit.
    [[nodiscard]] double bonus(std::span<const search::SearchPart> parts) const;
};

/// One part for each limb that is seen at all, however many that makes.
std::vector<search::SearchPart> part_for_each_limb(const Casting& casting);

/// Takes away some of the parts that are beyond the limit: those whose neighbours can best make up for them.
void thin_out(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes, const Casting& casting,
              Random& random);

/// Gives parts another type or a new start, splits them, and adds more. It may go a little beyond the limit.
void rework(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes, const Casting& casting,
            Random& random);

}  // namespace hitlab::hitboxes
