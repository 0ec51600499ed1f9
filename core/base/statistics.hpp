#pragma once

#include <span>
#include <vector>

namespace hitlab {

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
