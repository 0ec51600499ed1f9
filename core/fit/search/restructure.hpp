#pragma once

#include "core/fit/search/descent.hpp"
#include "core/fit/search/distance_cache.hpp"
#include "core/fit/search/seeds.hpp"

namespace hitlab::search {

/// The inputs of a search.
struct Problem {
    const ModelSamples& sampled;
    Palette palette;
    Objective objective;
    int max_parts = 16;

    /// Returns how much a part must lower the cost of `probe_count` probes to be worth having.
    [[nodiscard]] double part_penalty(std::size_t probe_count) const {
        return std::min(0.0008, 0.013 / max_parts) * sampled.hit_share * static_cast<double>(probe_count);
    }
};

/// Runs one round of local search over the discrete changes: it splits, merges, adds, drops and retypes parts. Each
/// change is evaluated by a short gradient descent, and the best ones that do not conflict are kept.
void restructure(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem, Random& random);

/// Drops, one at a time, the parts that gain less than their penalty.
void prune(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem);

}  // namespace hitlab::search
