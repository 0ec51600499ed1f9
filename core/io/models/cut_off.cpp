#include "core/io/models/cut_off.hpp"

#include "core/base/text.hpp"
#include "core/io/csv.hpp"

namespace hitlab {
namespace {

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
    return value;
}

/// In bytes; 0 for a type that is unknown.
std::size_t ply_type_size(std::string_view type) {
    if (type.starts_with('u')) type.remove_prefix(1);
    if (type == "char" || type == "int8") return 1;
    if (type == "short" || type == "int16") return 2;
    if (type == "int" || type == "int32" || type == "float" || type == "float32") return 4;
    return type == "double" || type == "float64" ? 8 : 0;
}

struct PlyElement {
    struct Property {
        std::size_t value_size = 0;
        /// Of a list's length; 0 if it is no list.
        std::size_t length_size = 0;
    };

    std::string name;
    double count = 0;
    std::vector<Property> properties;
};

/// The values after a PLY's header.
struct PlyBody {
    std::string_view rest;
    bool is_text = true, big_endian = false;

    /// Empty at the end.
    std::string_view take(std::size_t size) {
        if (is_text) {
            const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
            rest = {std::ranges::find_if_not(rest, is_blank), rest.end()};
            size = std::ranges::find_if(rest, is_blank) - rest.begin();
        }
        return size > rest.size() ? "" : std::exchange(rest, rest.substr(size)).substr(0, size);
    }

    bool skip(const PlyElement::Property& property) {
        if (property.length_size == 0) return !take(property.value_size).empty();
        const std::string_view word = take(property.length_size);
        const double length =
            is_text ? parse_number(word).value_or(0) : static_cast<double>(unsigned_from(word, big_endian));
        for (std::uint64_t i = 0; static_cast<double>(i) < length; ++i) {
            if (take(property.value_size).empty()) return false;
        }
        return !word.empty();
    }
};

}  // namespace

Result<> check_whole_stl(std::string_view bytes) {
    constexpr std::size_t header = 84, facet = 50;
    const std::string_view start = bytes.substr(0, 1024);
    if (start.find('\0') == std::string_view::npos) {
        const bool has_end =
            lower_case(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 4096))).find("endsolid") !=
            std::string::npos;
        if (!has_end && start.find("solid") != std::string_view::npos)
            return fail("the file is cut off: it has no endsolid");
    } else if (bytes.size() >= header &&
               lower_case(start).find(std::string_view("f\0a\0c\0e\0t", 9)) == std::string::npos) {
        const std::uint64_t count = unsigned_from(bytes.substr(header - 4, 4), false);
        if (bytes.size() < header + facet * count)
            return fail("the file is cut off, or no STL: it has room for {} of its {} triangles",
                        with_commas((bytes.size() - header) / facet), with_commas(count));
    }
    return {};
}

Result<> check_whole_ply(std::string_view bytes) {
    PlyBody body{bytes};
    std::vector<PlyElement> elements;
    for (std::vector<std::string> words; words.empty() || words[0] != "end_header";) {
        if (body.rest.empty()) return {};
        words = csv_cells(lower_case(take_line(body.rest)), ' ');
        if (words.size() < 3) continue;
        if (words[0] == "format") body = {body.rest, words[1] == "ascii", words[1] == "binary_big_endian"};
        if (words[0] == "element") elements.push_back({words[1], parse_number(words[2]).value_or(0)});
        if (words[0] != "property" || elements.empty()) continue;
        const bool is_list = words[1] == "list" && words.size() > 3;
        const auto& property = elements.back().properties.emplace_back(
            PlyElement::Property{ply_type_size(words[is_list ? 3 : 1]), is_list ? ply_type_size(words[2]) : 0});
        if (property.value_size == 0 || (is_list && property.length_size == 0)) return {};
    }
    for (const PlyElement& element : elements) {
        for (std::uint64_t i = 0; static_cast<double>(i) < element.count && !element.properties.empty(); ++i) {
            if (!std::ranges::all_of(element.properties, [&](const auto& property) { return body.skip(property); }))
                return fail("the file is cut off: it ends at {} {} of {:.0f}", excerpt(element.name), i + 1,
                            element.count);
        }
    }
    return {};
}

}  // namespace hitlab
