#pragma once

#include "core/io/json.hpp"
#include "core/measure/reading.hpp"

namespace hitlab {

/// Errors are left in the document.
Measurement read_measurement(const JsonView& source);
Json measurements_json(std::span<const Measurement> measurements);

inline constexpr std::string_view measurement_csv_header = "name,object,kind,value,straight_or_tape,unit,note\n";
std::string measurement_csv_row(std::string_view object, const Measurement& measurement, const Result<Reading>& reading,
                                const LengthUnit& unit);

}  // namespace hitlab
