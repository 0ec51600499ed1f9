#pragma once

#include "core/experiment/report.hpp"

namespace hitlab {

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
