#pragma once

#include "core/fit/hitboxes/pose_samples.hpp"
#include "core/fit/search/descent.hpp"

// Local search over a character's parts: the discrete changes that gradient descent cannot make. A part's bone is the
// index of its limb. A part on a limb with a twin is followed by its copy on that twin, and the two form a set that is
// always changed together.

namespace hitlab::hitboxes {

/// The inputs of a hitbox search.
struct HitboxProblem {
    const Limbs& limbs;
    const PoseSamples& poses;
    std::vector<search::PartType> types;
    search::Objective objective;
    int max_parts = 16;

    /// Runs gradient descent on the parts, and keeps them symmetric.
    void descend(std::span<search::SearchPart> parts, std::span<const search::Probe> probes, search::Schedule schedule,
                 Random& random) const;
    /// Returns the bonus for the limbs that these parts are on, in units of agreement.
    [[nodiscard]] double bonus(std::span<const search::SearchPart> parts) const;
};

/// Returns one part for each limb that lines hit, ignoring the limit on parts.
std::vector<search::SearchPart> part_for_each_limb(const HitboxProblem& problem);

/// Removes some of the parts beyond the limit: those whose neighbours can best replace them.
void thin_out(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes,
              const HitboxProblem& problem, Random& random);

/// Refits, retypes, splits and adds parts. The result may slightly exceed the limit.
void rework(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes, const HitboxProblem& problem,
            Random& random);

}  // namespace hitlab::hitboxes
