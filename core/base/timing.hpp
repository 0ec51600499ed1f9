#pragma once

#include <chrono>
#include <functional>

namespace hitlab {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    [[nodiscard]] double milliseconds() const { return seconds() * 1e3; }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Returns the seconds that one call of `work` takes. Short work is repeated in passes, for about `budget` seconds in
/// all. The fastest pass counts, since noise only adds time.
double best_seconds(const std::function<void()>& work, double budget = 0.001);

}  // namespace hitlab
