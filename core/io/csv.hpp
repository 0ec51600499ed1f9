#pragma once

#include <string>
#include <vector>

#include "core/query/query.hpp"

namespace hitlab {

/// Text as one CSV cell: quoted where it must be, and behind an apostrophe where a spreadsheet would run it as a
/// formula.
std::string csv_text(std::string_view text);

/// "x,y,z", with the digits that read back the same.
std::string csv_vector(const Vec3& v);

/// The cells of one line, unquoted and trimmed. With ' ' as the separator, any run of blanks separates.
std::vector<std::string> csv_cells(std::string_view line, char separator);

inline constexpr std::string_view hit_csv_header = "ray,object,distance,px,py,pz,nx,ny,nz\n";
std::string hit_csv_row(std::size_t ray, std::string_view object, const Hit& hit);

}  // namespace hitlab
