#pragma once

#include <string>
#include <vector>

#include "core/query/query.hpp"

namespace hitlab {

/// Formats text as one CSV cell. It is quoted if needed, and gets an apostrophe if a spreadsheet would run it as a
/// formula.
std::string csv_text(std::string_view text);

/// Returns "x,y,z", with enough digits to round-trip.
std::string csv_vector(const Vec3& v);

/// Splits a line into unquoted, trimmed cells. With ' ' as the separator, any run of blanks separates.
std::vector<std::string> csv_cells(std::string_view line, char separator);

inline constexpr std::string_view hit_csv_header = "ray,object,distance,px,py,pz,nx,ny,nz\n";
std::string hit_csv_row(std::size_t ray, std::string_view object, const Hit& hit);

}  // namespace hitlab
