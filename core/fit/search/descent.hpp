#pragma once

#include <functional>

#include "core/fit/search/motions.hpp"

namespace hitlab::search {

/// The fit score with its edges blurred, so that it has a slope everywhere near a part's surface.
struct Objective {
    /// The width of the blur.
    float blur = 0.005F;
    /// Of a leak, against 1 for a phantom.
    float leak_weight = 1;
    float witness_weight = 0;
    /// Null unless the parts are on the bones of a character.
    const Motions* motions = nullptr;

    struct Cost {
        float value = 0;
        /// By the distances of the probe's two stretches from the nearest parts.
        float by_free = 0, by_window = 0;
    };

    /// About 0 for a probe that agrees, and 1 for one that does not.
    [[nodiscard]] Cost cost(const Probe& probe, float free, float window) const {
        if (probe.kind == Probe::Kind::witness) {
            const float outside = window / blur + 0.3F;
            return outside > 0 ? Cost{witness_weight * outside, 0, witness_weight / blur} : Cost{};
        }
        const auto step = [&](float distance) {
            const float x = distance / blur;
            const float softness = 1 / std::sqrt(1 + x * x);
            return std::pair(0.5F + 0.5F * x * softness, 0.5F / blur * softness * softness * softness);
        };
        const bool has_free = !probe.is_point() && probe.free_end > probe.start;
        const auto [is_clear, clear_slope] = has_free ? step(free) : std::pair(1.0F, 0.0F);
        const auto [leaks, leak_slope] = probe.kind != Probe::Kind::miss ? step(window) : std::pair(0.0F, 0.0F);
        // Backing off from a phantom is never discouraged, even where that would leave a leak, which weighs more.
        return {1 - is_clear * (1 - leaks * leak_weight), -clear_slope * std::max(0.0F, 1 - leaks * leak_weight),
                leak_slope * is_clear * leak_weight};
    }
};

/// The sum of the probes' costs.
double total_cost(std::span<const Part> parts, std::span<const Probe> probes, const Objective& objective);

struct Schedule {
    int steps = 100;
    int batch = 2048;
    /// How far a step moves a surface, at first and at last.
    float first_rate = 2e-3F, last_rate = 5e-4F;
    /// The blur starts this many times as wide as the objective's.
    float first_blur = 1;
    /// Called after each step, to restore a constraint.
    std::function<void(std::span<Part>)> constrain;
};

/// Moves all parts at once down the objective's slope, by Adam (Kingma and Ba, 2015) on batches of the probes.
/// The result does not depend on the number of threads.
void descend(std::span<Part> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random);

}  // namespace hitlab::search
