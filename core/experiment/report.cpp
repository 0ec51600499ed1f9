#include "core/experiment/report.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <map>

#include "core/base/text.hpp"
#include "core/io/csv.hpp"
#include "core/io/json.hpp"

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

void Report::claim_slower(const Timings& a, const Timings& b, std::string text) {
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

std::string verdict_line(const Report& report) {
    std::vector<std::string> parts;
    for (const std::string& engine : report.engines())
        parts.push_back(fmt::format("{} on {}", name_of(report.verdict(engine)), engine));
    return join(parts, ", ");
}

std::string variant_label(const Timings& row) {
    return row.x ? fmt::format("{}, {}", row.variant, with_commas(static_cast<std::size_t>(*row.x))) : row.variant;
}

std::string report_table(const Report& report) {
    constexpr double bar_width = 24;
    std::size_t label_width = 7;
    std::map<std::string, double> longest;
    for (const Timings& row : report.rows) {
        label_width = std::max(label_width, variant_label(row).size());
        longest[row.engine] = std::max(longest[row.engine], median(row.seconds));
    }
    std::string text = fmt::format("{}\n\nThe time of {}. Bars compare within one engine.\n\n{:<8}{:<{}}{:>10}  {}\n",
                                   report.claim, report.unit, "Engine", "Variant", label_width, "Median", "Quartiles");
    for (const Timings& row : report.rows) {
        const Interval spread = quartiles(row.seconds);
        const std::string bar(static_cast<std::size_t>(std::round(bar_width * spread.middle / longest[row.engine])),
                              '#');
        const std::string wrong = row.wrong ? fmt::format("{:5.1f}% wrong  ", 100 * *row.wrong) : "";
        text += trim(fmt::format(
            "{:<8}{:<{}}{:>10}  {:<22}{}{}", row.engine, variant_label(row), label_width, format_seconds(spread.middle),
            fmt::format("{} to {}", format_seconds(spread.low), format_seconds(spread.high)), wrong, bar));
        text += '\n';
    }
    text += '\n';
    for (const Finding& finding : report.findings)
        text += fmt::format("{:<8}{:<15}{}: {}\n", finding.engine, name_of(finding.verdict), finding.claim,
                            finding.evidence);
    for (const std::string& note : report.notes) text += "\n" + note;
    return fmt::format("{}{}\nVerdict: {}\n", text, report.notes.empty() ? "" : "\n", verdict_line(report));
}

std::string report_csv(const Report& report) {
    const auto number = [](const std::optional<double>& value) { return value ? fmt::format("{}", *value) : ""; };
    std::string text = "experiment,engine,variant,x,median_ns,q1_ns,q3_ns,samples,wrong,verdict\n";
    for (const Timings& row : report.rows) {
        const Interval spread = quartiles(row.seconds);
        text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", report.name, row.engine, csv_text(row.variant),
                            number(row.x), spread.middle * 1e9, spread.low * 1e9, spread.high * 1e9, row.seconds.size(),
                            number(row.wrong), name_of(report.verdict(row.engine)));
    }
    return text;
}

std::string report_json(const Report& report) {
    std::vector<Json> rows, findings;
    for (const Timings& row : report.rows) {
        const Interval spread = quartiles(row.seconds);
        rows.push_back(Json::object({{"engine", row.engine},
                                     {"variant", row.variant},
                                     {"x", row.x},
                                     {"median_ns", spread.middle * 1e9},
                                     {"q1_ns", spread.low * 1e9},
                                     {"q3_ns", spread.high * 1e9},
                                     {"samples", row.seconds.size()},
                                     {"wrong", row.wrong}}));
    }
    for (const Finding& finding : report.findings) {
        findings.push_back(Json::object({{"engine", finding.engine},
                                         {"claim", finding.claim},
                                         {"evidence", finding.evidence},
                                         {"verdict", name_of(finding.verdict)}}));
    }
    Json::Members verdicts;
    for (const std::string& engine : report.engines()) verdicts.emplace_back(engine, name_of(report.verdict(engine)));
    return Json::document({{"name", report.name},
                           {"claim", report.claim},
                           {"unit", report.unit},
                           {"x_label", report.x_label},
                           {"rows", Json::list(rows)},
                           {"findings", Json::list(findings)},
                           {"notes", Json::array(report.notes)},
                           {"verdicts", Json::object(verdicts)},
                           {"verdict", name_of(report.verdict())}})
               .text() +
           "\n";
}

}  // namespace hitlab
