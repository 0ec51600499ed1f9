#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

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

/// Returns the value below which `share` of the samples lie, interpolated linearly. There must be a sample.
double quantile(std::vector<double> samples, double share);

inline double median(std::vector<double> samples) {
    return quantile(std::move(samples), 0.5);
}

struct Interval {
    double low = 0, middle = 0, high = 0;
};

/// Returns the first quartile, the median and the third quartile.
Interval quartiles(const std::vector<double>& samples);

/// Returns the median of `a[i] / b[i]` with a 95% confidence interval. The interval comes from the sign test, and so
/// assumes nothing about the noise. With fewer than six pairs it runs from 0 to infinity.
Interval median_ratio(std::span<const double> a, std::span<const double> b);

}  // namespace hitlab
