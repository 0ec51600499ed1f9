#pragma once

#include "core/experiment/report.hpp"

namespace hitlab {

/// A table with a bar for each row, then the findings and the verdict.
std::string report_table(const Report& report);
/// A row for each variant, with the verdict on its engine.
std::string report_csv(const Report& report);
std::string report_json(const Report& report);

/// Such as "holds on hitlab, does not hold on Bullet".
std::string verdict_line(const Report& report);
/// With its place in its series.
std::string variant_label(const Timings& row);

}  // namespace hitlab
