#pragma once

#include "core/trajectory/opening.hpp"
#include "core/trajectory/setup.hpp"

namespace hitlab {

/// The results of many throws with random errors.
struct Spread {
    std::vector<Vec3> ends;
    std::optional<Opening> opening;
    /// One result for each throw, or empty if there is no opening.
    std::vector<Passage> passages;

    [[nodiscard]] std::size_t untouched() const { return std::ranges::count(passages, Passage::clean); }
    [[nodiscard]] std::size_t through() const { return untouched() + std::ranges::count(passages, Passage::touched); }
};

/// Simulates the throws, and counts those that get through `opening`. The default is the first opening that a throw
/// without error passes, if any. The same options give the same throws.
Result<Spread> throw_many(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                          std::optional<Opening> opening = {}, Progress* progress = nullptr);

}  // namespace hitlab
