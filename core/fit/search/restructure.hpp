#pragma once

#include "core/fit/search/descent.hpp"
#include "core/fit/search/ledger.hpp"
#include "core/fit/search/seeds.hpp"

namespace hitlab::search {

/// What a search works with.
struct Problem {
    const Evidence& evidence;
    Palette palette;
    Objective objective;
    int max_parts = 16;

    /// How much a part must lower the cost of `probe_count` probes to be worth having.
    [[nodiscard]] double price_of_a_part(std::size_t probe_count) const {
        return std::min(0.0008, 0.013 / max_parts) * evidence.hit_share * static_cast<double>(probe_count);
    }
};

/// Makes the changes that descent cannot: it splits, merges, adds and drops parts and changes their type. Each change
/// is tried out by a short descent of its own, and the best ones that do not touch the same parts are kept.
void restructure(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem, Random& random);

/// Drops, one at a time, the parts that are not worth their price.
void prune(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem);

}  // namespace hitlab::search
