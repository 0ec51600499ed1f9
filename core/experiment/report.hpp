#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/statistics.hpp"

namespace hitlab {

/// From the best to the worst, so the verdict on several claims is the greatest of theirs.
enum class Verdict : std::uint8_t { holds, within_noise, does_not_hold };

/// "holds", "within noise" or "does not hold".
std::string_view name_of(Verdict verdict);

/// On the claim that a ratio lies between `low` and `high`: it holds if all of the interval does, and does not hold if
/// none of it does.
Verdict verdict_between(const Interval& ratio, double low, double high);
/// On the claim that a ratio is above 1. Where data lies in memory sways a time by a few percent, the same in every
/// round, so a difference of under 5% counts as noise.
Verdict verdict_above_one(const Interval& ratio);

/// The times of one variant on one engine.
struct Timings {
    std::string engine;
    std::string variant;
    /// Its place along the chart, if it is one of a series.
    std::optional<double> x;
    /// One for each round. The same round of two variants was run at nearly the same moment.
    std::vector<double> seconds;
    /// The share of its answers that were wrong, where that is asked.
    std::optional<double> wrong;
};

struct Finding {
    std::string engine;
    std::string claim;
    std::string evidence;
    Verdict verdict = Verdict::within_noise;
};

/// What an experiment found.
struct Report {
    std::string name;
    std::string claim;
    /// What each time is of, such as "one RaycastAll".
    std::string unit;
    /// What Timings::x is, if there are series.
    std::string x_label;
    std::vector<Timings> rows;
    std::vector<Finding> findings;
    std::vector<std::string> notes;

    /// It must be there.
    [[nodiscard]] const Timings& row(std::string_view engine, std::string_view variant,
                                     std::optional<double> x = {}) const;
    /// Of the findings, in order and each once.
    [[nodiscard]] std::vector<std::string> engines() const;
    /// On one engine, or on all.
    [[nodiscard]] Verdict verdict(std::string_view engine = {}) const;

    // Each adds a finding, on the engine of `b`.
    void claim_dearer(const Timings& a, const Timings& b, std::string text = {});
    void claim_ratio(const Timings& a, const Timings& b, double low, double high, std::string text);
    /// Neither costs more than `factor` times the other.
    void claim_alike(const Timings& a, const Timings& b, double factor, std::string text = {});
};

}  // namespace hitlab
