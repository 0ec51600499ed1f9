#pragma once

#include <span>
#include <vector>

namespace hitlab {

/// The value that `share` of the samples lie below, interpolated between neighbours. There must be a sample.
double quantile(std::vector<double> samples, double share);

inline double median(std::vector<double> samples) {
    return quantile(std::move(samples), 0.5);
}

struct Interval {
    double low = 0, middle = 0, high = 0;
};

/// The median, between the first and third quartiles.
Interval quartiles(const std::vector<double>& samples);

/// The median of `a[i] / b[i]`, in an interval that holds the true median with 95% confidence or more. It comes from
/// the sign test, and so assumes nothing about the noise. With fewer than six pairs there is no such interval, and it
/// runs from 0 to infinity.
Interval median_ratio(std::span<const double> a, std::span<const double> b);

}  // namespace hitlab
