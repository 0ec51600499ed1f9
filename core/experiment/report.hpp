#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/timing.hpp"

namespace hitlab {

/// Verdicts are ordered from best to worst, so the verdict on several claims is their maximum.
enum class Verdict : std::uint8_t { holds, within_noise, does_not_hold };

/// Returns "holds", "within noise" or "does not hold".
std::string_view name_of(Verdict verdict);

/// Judges the claim that a ratio lies between `low` and `high`. It holds if the whole confidence interval is in that
/// range, and does not hold if none of it is.
Verdict verdict_between(const Interval& ratio, double low, double high);
/// Judges the claim that a ratio is above 1. Memory layout biases a time by a few percent in every round alike, so a
/// difference under 5% counts as noise.
Verdict verdict_above_one(const Interval& ratio);

/// The times of one variant on one engine.
struct Timings {
    std::string engine;
    std::string variant;
    /// The position on the chart's X axis, if the variant is part of a series.
    std::optional<double> x;
    /// One sample per round. Samples are paired: the same round of two variants ran at nearly the same moment.
    std::vector<double> seconds;
    /// The share of wrong results, for experiments that measure it.
    std::optional<double> wrong;
};

struct Finding {
    std::string engine;
    std::string claim;
    std::string evidence;
    Verdict verdict = Verdict::within_noise;
};

/// The results of an experiment.
struct Report {
    std::string name;
    std::string claim;
    /// The operation that each time measures, such as "one RaycastAll".
    std::string unit;
    /// The meaning of Timings::x, if there are series.
    std::string x_label;
    std::vector<Timings> rows;
    std::vector<Finding> findings;
    std::vector<std::string> notes;

    /// The row must exist.
    [[nodiscard]] const Timings& row(std::string_view engine, std::string_view variant,
                                     std::optional<double> x = {}) const;
    /// Returns the distinct engines of the findings, in order.
    [[nodiscard]] std::vector<std::string> engines() const;
    /// Returns the worst verdict for one engine, or for all if `engine` is empty.
    [[nodiscard]] Verdict verdict(std::string_view engine = {}) const;

    // Each of these adds a finding for the engine of `b`.
    void claim_slower(const Timings& a, const Timings& b, std::string text = {});
    void claim_ratio(const Timings& a, const Timings& b, double low, double high, std::string text);
    /// Claims that neither costs more than `factor` times the other.
    void claim_alike(const Timings& a, const Timings& b, double factor, std::string text = {});
};

/// Returns a text table with a bar for each row, followed by the findings and the verdict.
std::string report_table(const Report& report);
/// Returns a CSV row for each variant, with the verdict for its engine.
std::string report_csv(const Report& report);
std::string report_json(const Report& report);

/// Returns a text such as "holds on hitlab, does not hold on Bullet".
std::string verdict_line(const Report& report);
/// Returns the variant's name, with its X value if it is part of a series.
std::string variant_label(const Timings& row);

}  // namespace hitlab
