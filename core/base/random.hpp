#pragma once

#include <cstdint>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// SplitMix64. Unlike the standard distributions, a seed gives the same numbers with every compiler.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) { state_ = bits(); }

    std::uint64_t bits() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
    /// Returns a number in [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// Returns an index in [0, count).
    std::size_t index(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }
    /// Returns a random permutation of [0, count), by the Fisher-Yates shuffle.
    std::vector<std::size_t> shuffled(std::size_t count) {
        std::vector<std::size_t> order(count);
        for (std::size_t i = 0; i < count; ++i) {
            order[i] = i;
            std::swap(order[i], order[index(i + 1)]);
        }
        return order;
    }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * pi * uniform());
    }
    Vec3 direction() {
        const double z = uniform(-1, 1);
        const double angle = 2 * pi * uniform();
        const double radius = std::sqrt(1 - z * z);
        return {radius * std::cos(angle), radius * std::sin(angle), z};
    }
    Vec3 in_ball(double radius) {
        const double distance = radius * std::cbrt(uniform());
        return direction() * distance;
    }
    Vec3 in_box(const Aabb& box) { return box.min + box.size() * Vec3{uniform(), uniform(), uniform()}; }
    Quat rotation() { return normalize(Quat{normal(), normal(), normal(), normal()}); }

private:
    std::uint64_t state_;
};

}  // namespace hitlab
