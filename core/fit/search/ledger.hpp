#pragma once

#include "core/fit/search/encounters.hpp"

namespace hitlab::search {

/// Each part's distances from the probes near it, so that a few parts can be tried out while the rest stand still.
class Ledger {
public:
    /// `motions` are a character's, and must outlive it.
    Ledger(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions = nullptr);

    /// The probes near `removed` or within a ball, with the distances of all other parts as their fixed ones.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed, const Point& center,
                                                    float extent) const;
    /// The same for the probes with these indices.
    [[nodiscard]] std::vector<Probe> probes_at(std::span<const std::uint32_t> indices,
                                               std::span<const int> removed) const;
    /// The same for the probes near any of `around`, which are on a character's bones.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed,
                                                    std::span<const SearchPart> around) const;
    /// The cost with all of the parts, of the `copies` that probes_at() made for `indices`.
    [[nodiscard]] double cost_at(std::span<const std::uint32_t> indices, std::span<const Probe> copies,
                                 const Objective& objective) const;
    /// Where lines pass through the model.
    [[nodiscard]] std::vector<Point> leaks() const;

private:
    /// The distances of the nearest parts from one stretch of a probe, in order, each with its part in the last bits. A
    /// change removes at most two, and to overlook a fifth only makes a part seem more needed than it is.
    using Nearest = std::array<float, 4>;

    std::span<const Probe> probes_;
    const Motions* motions_;
    /// Of each probe's free stretch and window.
    std::vector<std::array<Nearest, 2>> nearest_;
};

}  // namespace hitlab::search
