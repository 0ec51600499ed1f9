#include "core/io/documents/ray_file.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/csv.hpp"

namespace hitlab {
namespace {

using Cells = std::vector<std::string>;
using ColumnNames = std::array<std::string_view, 7>;

constexpr ColumnNames ray_columns{"ox", "oy", "oz", "dx", "dy", "dz", "max"};
constexpr ColumnNames line_columns{"ax", "ay", "az", "bx", "by", "bz", "max"};
constexpr std::size_t max_column = 6;
constexpr std::size_t absent = ~std::size_t{0};

struct RayLayout {
    char separator = ',';
    bool has_header = false;
    const ColumnNames* names = &ray_columns;
    std::array<std::size_t, 7> columns{0, 1, 2, 3, 4, 5, 6};
    std::size_t width = 7;
    /// The header's cells, as written.
    Cells titles;
};

std::size_t filled_width(const Cells& cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) --width;
    return width;
}

/// A spreadsheet's errors start with # too, such as #N/A or #DIV/0! in the language of its user.
bool is_comment(std::string_view line) {
    const std::string_view first = line.substr(0, line.find_first_of(",;|\t "));
    const bool is_error = first.size() < line.size() && first.size() > 2 &&
                          (first.ends_with('!') || first.ends_with('?') || first.starts_with("#N/") || first == "#NV" ||
                           (first.starts_with("####") && line[first.size()] != ' '));
    return line.starts_with('#') && !is_error;
}

/// Spreadsheets in many countries write a decimal comma, and then separate cells by something else.
std::optional<double> cell_number(const std::string& cell) {
    if (const auto plain = parse_number(cell)) return plain;
    if (cell.ends_with(',')) return std::nullopt;
    return parse_number(replace_all(replace_all(cell, ",", "."), "\xE2\x88\x92", "-"));
}

Result<std::optional<RayLayout>> header_layout(const Cells& titles, char separator) {
    Cells cells = titles;
    for (std::string& cell : cells) {
        // "OX", "# ox" and "ox (m)" all name the column ox.
        cell = lower_case(cell.substr(0, cell.find_first_of("([")));
        std::erase_if(cell, [](char c) { return c == ' ' || c == '_' || c == '#'; });
        if (cell == "maxdistance" || cell == "maxdist") cell = "max";
    }
    for (const ColumnNames* names : {&ray_columns, &line_columns}) {
        const auto is_there = [&](std::string_view name) { return std::ranges::count(cells, name) > 0; };
        if (std::count_if(names->begin(), names->begin() + max_column, is_there) < 3) continue;
        RayLayout layout{separator, true, names, {}, cells.size(), titles};
        for (std::size_t i = 0; i < names->size(); ++i) {
            const std::string_view name = (*names)[i];
            if (std::ranges::count(cells, name) > 1) return fail("the header has two columns called {}", name);
            if (!is_there(name) && i != max_column) return fail("the header has no column {}", name);
            layout.columns[i] = is_there(name) ? std::ranges::find(cells, name) - cells.begin() : absent;
        }
        return layout;
    }
    return std::nullopt;
}

/// Returns the layout that a header or a first row implies, or nothing for a title line.
Result<std::optional<RayLayout>> detect_layout(std::string_view line) {
    std::size_t max_numbers = 0;
    std::size_t max_cells = 0;
    char likeliest = ',';
    for (const char separator : {';', '\t', '|', ' ', ','}) {
        const Cells cells = csv_cells(line, separator);
        if (separator != ' ' || line.find_first_of(",;") == std::string_view::npos) {
            HITLAB_TRY(header, header_layout(cells, separator));
            if (header) return header;
        }
        const auto numbers = static_cast<std::size_t>(
            std::ranges::count_if(cells, [](const std::string& cell) { return cell_number(cell).has_value(); }));
        if (separator != ' ') max_cells = std::max(max_cells, cells.size() - std::ranges::count(cells, ""));
        if (numbers <= max_numbers || max_numbers >= 6) continue;
        max_numbers = numbers;
        likeliest = separator;
    }
    if (is_comment(line)) return std::nullopt;
    if (max_numbers > 0 && 2 * max_numbers > filled_width(csv_cells(line, likeliest))) return RayLayout{likeliest};
    if (max_cells >= 6) return fail("expected numbers, or the header ox,oy,oz,dx,dy,dz,max or ax,ay,az,bx,by,bz");
    return std::nullopt;
}

Result<Ray> parse_ray(const Cells& cells, const RayLayout& layout) {
    const std::size_t width = filled_width(cells);
    if (width > layout.width || (!layout.has_header && width < 6)) {
        return fail("expected {} values, and found {}", layout.has_header ? std::to_string(layout.width) : "6 or 7",
                    width);
    }
    std::array<double, 7> values{0, 0, 0, 0, 0, 0, infinity};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string_view name = (*layout.names)[i];
        const std::size_t column = layout.columns[i];
        if (column >= width || cells[column].empty()) {
            if (i == max_column) continue;
            return fail("{} is missing", name);
        }
        const std::string& cell = cells[column];
        // In a comma-separated file, "1,000" could mean a thousand or one.
        const bool ambiguous = layout.separator == ',' && cell.size() > 4 && cell[cell.size() - 4] == ',';
        const std::optional<double> value = ambiguous ? std::nullopt : cell_number(cell);
        if (!value) return fail("{} is not a plain number: \"{}\"", name, excerpt(cell));
        if (i == max_column && !(*value >= 0)) return fail("max must be 0 or more, and is {}", cell);
        if (i != max_column && !std::isfinite(*value)) return fail("{} is not a finite number: {}", name, cell);
        const bool is_position = i < 3 || (i < max_column && layout.names == &line_columns);
        if (is_position && std::abs(*value) > limits::coordinate)
            return fail("{} is beyond the limit of {:g}", name, limits::coordinate);
        values[i] = *value;
    }
    const Vec3 first(values[0], values[1], values[2]);
    const Vec3 second(values[3], values[4], values[5]);
    Ray ray = layout.names == &line_columns ? Ray::between(first, second) : Ray{first, second};
    ray.max_distance = std::min(ray.max_distance, values[max_column]);
    return ray;
}

/// Detects thousands separators. "1.200" may mean 1200 in a file with decimal commas, as may "1,200" in one with
/// decimal points. A file with such a cell and both marks is refused.
class DecimalMarks {
public:
    Result<> add(std::string_view cell) {
        const std::size_t at = cell.find_first_of(".,");
        if (at == std::string_view::npos) return {};
        const std::size_t mark = cell[at] == ',' ? 1 : 0;
        is_used_[mark] = true;
        const std::string_view whole = cell.substr(0, at).substr(cell.find_first_not_of("+-"));
        const bool may_group = cell.size() == at + 4 && !whole.empty() && whole.size() <= 3 && whole[0] != '0';
        if (may_group) doubtful_[mark] = cell;
        for (const std::size_t own : {mark, 1 - mark}) {
            if (!doubtful_[own].empty() && is_used_[1 - own])
                return fail(
                    "numbers have both commas and points, so \"{}\" may be in thousands; save the file without "
                    "thousands separators",
                    doubtful_[own]);
        }
        return {};
    }

private:
    /// Index 0 is for the point, and 1 for the comma.
    std::array<bool, 2> is_used_{};
    std::array<std::string, 2> doubtful_;
};

/// `is_filled` tells for each column whether any row has a value in it.
void warn_of_columns(const RayLayout& layout, const std::vector<bool>& is_filled, std::vector<std::string>& warnings) {
    for (std::size_t column = 0; column < layout.titles.size(); ++column) {
        const std::string& title = layout.titles[column];
        if (!is_filled[column]) continue;
        if (std::ranges::count(layout.columns, column) == 0) {
            warnings.push_back(fmt::format(
                "column {} is ignored{}", title.empty() ? std::to_string(column + 1) : '"' + excerpt(title) + '"',
                layout.columns[max_column] == absent ? "; if it is how far a ray reaches, call it max" : ""));
            continue;
        }
        const std::string unit = lower_case(title.substr(std::min(title.find_first_of("(["), title.size())));
        if (!unit.empty() && unit != "(m)" && unit != "[m]")
            warnings.push_back(fmt::format("column \"{}\" is read as it stands, in the target's unit", excerpt(title)));
    }
}

}  // namespace

Result<std::vector<Ray>> parse_rays(std::string_view text) {
    std::vector<std::string> ignored;
    return parse_rays(text, ignored);
}

Result<std::vector<Ray>> parse_rays(std::string_view text, std::vector<std::string>& warnings) {
    std::vector<Ray> rays;
    std::vector<bool> is_filled;
    DecimalMarks marks;
    std::optional<RayLayout> layout;
    std::string_view header;
    std::string_view title;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view raw = take_line(text);
        const std::string_view line = trim(raw);
        if (line.find_first_not_of(",;|\t\" ") == std::string_view::npos || line == header) continue;
        if (!layout) {
            const auto detected = detect_layout(raw);
            if (!detected) return fail("line {}: {}", number, detected.error().message);
            layout = *detected;
            if (!layout && !is_comment(line)) title = line;
            if (layout && layout->has_header) header = line;
            if (!layout || layout->has_header) continue;
        }
        if (is_comment(line)) continue;
        const Cells cells = csv_cells(raw, layout->separator);
        is_filled.resize(layout->titles.size());
        for (std::size_t i = 0; i < std::min(cells.size(), is_filled.size()); ++i)
            is_filled[i] = is_filled[i] || !cells[i].empty();
        const auto ray = parse_ray(cells, *layout);
        if (!ray) return fail("line {}: {}", number, ray.error().message);
        for (const std::size_t column : layout->columns) {
            if (const Result<> plain = column < cells.size() ? marks.add(cells[column]) : Result<>(); !plain)
                return fail("line {}: {}", number, plain.error().message);
        }
        rays.push_back(*ray);
    }
    if (!layout && !title.empty())
        return fail("no rays found: expected rows of ox,oy,oz,dx,dy,dz[,max], not \"{}\"", excerpt(title));
    if (!rays.empty()) warn_of_columns(*layout, is_filled, warnings);
    return rays;
}

}  // namespace hitlab
