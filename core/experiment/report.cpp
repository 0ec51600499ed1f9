#include "core/experiment/report.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <cassert>

namespace hitlab {
namespace {

Finding ratio_finding(const Timings& b, std::string claim, const Interval& ratio, Verdict verdict) {
    const auto digits = [](double value) {
        return value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
    };
    return {b.engine, std::move(claim),
            fmt::format("{} times ({} to {})", digits(ratio.middle), digits(ratio.low), digits(ratio.high)), verdict};
}

}  // namespace

std::string_view name_of(Verdict verdict) {
    return std::array{"holds", "within noise", "does not hold"}[static_cast<std::size_t>(verdict)];
}

Verdict verdict_between(const Interval& ratio, double low, double high) {
    assert(low <= high);
    if (ratio.low >= low && ratio.high <= high) return Verdict::holds;
    return ratio.high < low || ratio.low > high ? Verdict::does_not_hold : Verdict::within_noise;
}

Verdict verdict_above_one(const Interval& ratio) {
    constexpr double min_ratio = 1.05;
    return ratio.low > min_ratio        ? Verdict::holds
           : ratio.high < 1 / min_ratio ? Verdict::does_not_hold
                                        : Verdict::within_noise;
}

const Timings& Report::row(std::string_view engine, std::string_view variant, std::optional<double> x) const {
    const auto found = std::ranges::find_if(
        rows, [&](const Timings& each) { return each.engine == engine && each.variant == variant && each.x == x; });
    assert(found != rows.end());
    return *found;
}

std::vector<std::string> Report::engines() const {
    std::vector<std::string> names;
    for (const Finding& finding : findings) {
        if (std::ranges::count(names, finding.engine) == 0) names.push_back(finding.engine);
    }
    return names;
}

Verdict Report::verdict(std::string_view engine) const {
    Verdict worst = Verdict::holds;
    for (const Finding& finding : findings) {
        if (engine.empty() || finding.engine == engine) worst = std::max(worst, finding.verdict);
    }
    return worst;
}

void Report::claim_dearer(const Timings& a, const Timings& b, std::string text) {
    if (text.empty()) text = fmt::format("{} costs more than {}", a.variant, b.variant);
    const Interval ratio = median_ratio(a.seconds, b.seconds);
    findings.push_back(ratio_finding(b, std::move(text), ratio, verdict_above_one(ratio)));
}

void Report::claim_ratio(const Timings& a, const Timings& b, double low, double high, std::string text) {
    const Interval ratio = median_ratio(a.seconds, b.seconds);
    findings.push_back(ratio_finding(b, std::move(text), ratio, verdict_between(ratio, low, high)));
}

void Report::claim_alike(const Timings& a, const Timings& b, double factor, std::string text) {
    assert(factor >= 1);
    if (text.empty()) text = fmt::format("{} costs what {} does", a.variant, b.variant);
    claim_ratio(a, b, 1 / factor, factor, fmt::format("{}, within {:.0f}%", text, 100 * (factor - 1)));
}

}  // namespace hitlab
