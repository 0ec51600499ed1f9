#pragma once

#include <functional>

#include "core/fit/search/encounters.hpp"

namespace hitlab::search {

/// The sum of the probes' costs.
double total_cost(std::span<const SearchPart> parts, std::span<const Probe> probes, const Objective& objective);

struct Schedule {
    int steps = 100;
    int batch = 2048;
    /// How far a step moves a surface, at first and at last.
    float first_rate = 2e-3F, last_rate = 5e-4F;
    /// The blur starts this many times as wide as the objective's.
    float first_blur = 1;
    /// Called after each step, to restore a constraint.
    std::function<void(std::span<SearchPart>)> constrain;
};

/// Moves all parts at once down the objective's slope, by Adam (Kingma and Ba, 2015) on batches of the probes.
/// The result does not depend on the number of threads.
void descend(std::span<SearchPart> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random);

}  // namespace hitlab::search
