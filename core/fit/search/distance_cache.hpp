#pragma once

#include "core/fit/search/probe_pairs.hpp"

namespace hitlab::search {

/// Caches each probe's distances to its nearest parts, so that a change to a few parts is evaluated without the rest.
class DistanceCache {
public:
    /// `motions` is for a character, and must outlive the cache.
    DistanceCache(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions = nullptr);

    /// Returns the probes near a ball, with their fixed distances set from all parts but `removed`.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed, const Point& center,
                                                    float extent) const;
    /// Returns the probes with these indices, with their fixed distances set likewise.
    [[nodiscard]] std::vector<Probe> probes_at(std::span<const std::uint32_t> indices,
                                               std::span<const int> removed) const;
    /// Returns the probes near any of a character's parts in `around`, with their fixed distances set likewise.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed,
                                                    std::span<const SearchPart> around) const;
    /// Returns the cost, with no part removed, of the `copies` that probes_at() made for `indices`.
    [[nodiscard]] double cost_at(std::span<const std::uint32_t> indices, std::span<const Probe> copies,
                                 const Objective& objective) const;
    /// Returns the points where a line hits the model but no part.
    [[nodiscard]] std::vector<Point> leaks() const;

private:
    /// The sorted distances from one segment of a probe to its nearest parts. A change removes at most two parts, and
    /// overlooking a fifth only makes a part seem more useful than it is.
    using Nearest = std::array<float, 4>;

    std::span<const Probe> probes_;
    const Motions* motions_;
    /// Each probe has one entry for its free segment and one for its window.
    std::vector<std::array<Nearest, 2>> nearest_;
};

}  // namespace hitlab::search
