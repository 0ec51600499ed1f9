#pragma once

#include "core/fit/search/descent.hpp"
#include "core/fit/search/seeds.hpp"

namespace hitlab::search {

/// What a search works with.
struct Problem {
    const Evidence& evidence;
    Palette palette;
    Objective objective;
    int most_parts = 16;

    /// How much a part must lower the cost of `probe_count` probes to be worth having.
    [[nodiscard]] double price_of_a_part(std::size_t probe_count) const {
        return std::min(0.0008, 0.013 / most_parts) * evidence.hit_share * static_cast<double>(probe_count);
    }
};

/// Each part's distances from the probes near it, so that a few parts can be tried out while the rest stand still.
class Ledger {
public:
    /// `motions` are a character's, and must outlive it.
    Ledger(std::span<const Part> parts, std::span<const Probe> probes, const Motions* motions = nullptr);

    /// The probes near `removed` or within a ball, with the distances of all other parts as their fixed ones.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed, const Point& center,
                                                    float extent) const;
    /// The same for the probes near any of `around`, which are on a character's bones.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed, std::span<const Part> around) const;
    /// Where lines pass through the model.
    [[nodiscard]] std::vector<Point> leaks() const;

private:
    struct Entry {
        int part;
        float free, window;
    };

    [[nodiscard]] std::vector<Probe> probes_where(std::span<const int> removed, const auto& is_wanted) const;

    std::span<const Probe> probes_;
    const Motions* motions_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> first_entry_;
};

/// Makes the changes that descent cannot: it splits, merges, adds and drops parts and changes their type. Each change
/// is tried out by a short descent of its own, and the best ones that do not touch the same parts are kept.
void restructure(std::vector<Part>& parts, std::span<const Probe> probes, const Problem& problem, Random& random);

/// Drops, one at a time, the parts that are not worth their price.
void prune(std::vector<Part>& parts, std::span<const Probe> probes, const Problem& problem);

}  // namespace hitlab::search
