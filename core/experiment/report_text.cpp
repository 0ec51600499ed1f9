#include "core/experiment/report_text.hpp"

#include <map>

#include "core/base/text.hpp"
#include "core/io/csv.hpp"
#include "core/io/json.hpp"

namespace hitlab {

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
