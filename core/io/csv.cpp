#include "core/io/csv.hpp"

#include "core/base/text.hpp"

namespace hitlab {

std::string csv_text(std::string_view text) {
    const bool is_formula = trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
    // A NUL would end the text for many readers.
    std::string cell = (is_formula ? "'" : "") + replace_all(std::string(text), {"\0", 1}, "\uFFFD");
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
    return fmt::format("\"{}\"", replace_all(cell, "\"", "\"\""));
}

// Adding 0 turns -0 into 0.
std::string csv_vector(const Vec3& v) {
    return fmt::format("{},{},{}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::vector<std::string> csv_cells(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char c = line[i];
        if (c == '"' && quoted && line.substr(i).starts_with("\"\"")) {
            cells.back() += line[i++];
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && (c == separator || (separator == ' ' && c == '\t'))) {
            cells.emplace_back();
        } else {
            cells.back() += c;
        }
    }
    for (std::string& cell : cells) cell = std::string(trim(cell));
    if (separator == ' ') std::erase(cells, "");
    return cells;
}

std::string hit_csv_row(std::size_t ray, std::string_view object, const Hit& hit) {
    return fmt::format("{},{},{},{},{}\n", ray, csv_text(object), hit.distance + 0.0, csv_vector(hit.point),
                       csv_vector(hit.normal));
}

}  // namespace hitlab
