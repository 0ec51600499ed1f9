#include "core/base/timing.hpp"

#include <algorithm>
#include <limits>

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

}  // namespace hitlab
