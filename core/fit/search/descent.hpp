#pragma once

#include <functional>

#include "core/fit/search/probe_pairs.hpp"

namespace hitlab::search {

/// Returns the sum of the probes' costs.
double total_cost(std::span<const SearchPart> parts, std::span<const Probe> probes, const Objective& objective);

struct Schedule {
    int steps = 100;
    int batch = 2048;
    /// The learning rate: how far the first and the last step move a surface.
    float first_rate = 2e-3F, last_rate = 5e-4F;
    /// The smoothing starts at this multiple of the objective's.
    float first_smoothing = 1;
    /// Called after each step, to restore a constraint.
    std::function<void(std::span<SearchPart>)> constrain;
};

/// Optimises all parts at once by stochastic gradient descent with Adam (Kingma and Ba, 2015), on batches of probes.
/// The result does not depend on the number of threads.
void descend(std::span<SearchPart> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random);

}  // namespace hitlab::search
