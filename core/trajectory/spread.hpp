#pragma once

#include "core/trajectory/opening.hpp"
#include "core/trajectory/setup.hpp"

namespace hitlab {

/// What became of many throws with random errors.
struct Spread {
    std::vector<Vec3> ends;
    std::optional<Opening> opening;
    /// For each throw, if there is an opening.
    std::vector<Passage> passages;

    [[nodiscard]] std::size_t untouched() const { return std::ranges::count(passages, Passage::clean); }
    [[nodiscard]] std::size_t through() const { return untouched() + std::ranges::count(passages, Passage::touched); }
};

/// Counts those that get through `opening`, or without one, through the first that a perfect throw passes, if any.
/// The same options give the same throws.
Result<Spread> throw_many(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                          std::optional<Opening> opening = {}, Progress* progress = nullptr);

}  // namespace hitlab
