#pragma once

#include "core/io/json.hpp"
#include "core/measure/reading.hpp"

namespace hitlab {

/// Errors are recorded in the document.
Measurement read_measurement(const JsonView& source);
/// Leaves out the ends of rulers.
Json measurements_json(std::span<const Measurement> measurements);

// The ends of rulers have their own list, which a version without rulers preserves as an unknown field.
Measurement read_ruler_end(const JsonView& source);
/// Adds `measurements` and `ruler_ends` to an object's members, unless they are empty.
void add_measurements(std::span<const Measurement> measurements, Json::Members& members);

inline constexpr std::string_view measurement_csv_header = "name,object,kind,value,straight_or_tape,unit,note\n";
std::string measurement_csv_row(std::string_view object, const Measurement& measurement, const Result<Reading>& reading,
                                const LengthUnit& unit);

}  // namespace hitlab
