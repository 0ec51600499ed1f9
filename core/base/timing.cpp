#include "core/base/timing.hpp"

#include <algorithm>
#include <limits>

#include "core/base/math.hpp"

namespace hitlab {

double best_seconds(const std::function<void()>& work, double budget) {
    constexpr double shortest_pass = 20e-6;
    const Stopwatch total;
    double best = std::numeric_limits<double>::infinity();
    int repeats = 1;
    int passes = 0;
    while (passes < 2 || total.seconds() < budget) {
        const Stopwatch pass;
        for (int i = 0; i < repeats; ++i) work();
        const double seconds = pass.seconds();
        if (seconds < shortest_pass) {
            repeats *= 2;
        } else {
            best = std::min(best, seconds / repeats);
            ++passes;
        }
    }
    return best;
}

double quantile(std::vector<double> samples, double share) {
    assert(share >= 0 && share <= 1);
    assert(!samples.empty());
    std::ranges::sort(samples);
    const double place = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], place - std::floor(place));
}

Interval quartiles(const std::vector<double>& samples) {
    return {quantile(samples, 0.25), quantile(samples, 0.5), quantile(samples, 0.75)};
}

Interval median_ratio(std::span<const double> a, std::span<const double> b) {
    assert(a.size() == b.size());
    std::vector<double> ratios;
    for (std::size_t i = 0; i < a.size(); ++i) ratios.push_back(a[i] / b[i]);
    std::ranges::sort(ratios);
    // The number of samples below the true median is binomial. Take the highest rank that is above the median in at
    // most 2.5% of runs.
    const auto count = static_cast<double>(ratios.size());
    std::size_t rank = 0;
    double log_chance = -count * std::numbers::ln2;
    for (double tail = std::exp(log_chance); tail <= 0.025; tail += std::exp(log_chance)) {
        log_chance += std::log((count - static_cast<double>(rank)) / static_cast<double>(rank + 1));
        ++rank;
    }
    if (rank == 0) return {0, median(ratios), infinity};
    return {ratios[rank - 1], median(ratios), ratios[ratios.size() - rank]};
}

}  // namespace hitlab
