#include "core/io/models/ply_header.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::ply {
namespace {

struct TypeFacts {
    std::string_view old_name, new_name;
    std::size_t size;
};

/// In the order of Type.
constexpr std::array<TypeFacts, 10> type_facts{{{"char", "int8", 1},
                                                {"uchar", "uint8", 1},
                                                {"short", "int16", 2},
                                                {"ushort", "uint16", 2},
                                                {"int", "int32", 4},
                                                {"uint", "uint32", 4},
                                                {"int64", "int64", 8},
                                                {"uint64", "uint64", 8},
                                                {"float", "float32", 4},
                                                {"double", "float64", 8}}};

Result<Type> parse_type(std::string_view word) {
    const std::string name = lower_case(word);
    const auto is_it = [&](const TypeFacts& facts) { return name == facts.old_name || name == facts.new_name; };
    const auto* const found = std::ranges::find_if(type_facts, is_it);
    if (found == type_facts.end()) return fail("unknown type \"{}\"", excerpt(word));
    return static_cast<Type>(found - type_facts.begin());
}

Result<> add_property(WordReader& words, Header& header) {
    if (header.elements.empty()) return fail("a property comes before any element");
    Property& property = header.elements.back().properties.emplace_back();
    std::string_view word = words.word();
    if (lower_case(word) == "list") {
        HITLAB_TRY(length_type, parse_type(words.word()));
        property.length_type = length_type;
        word = words.word();
    }
    HITLAB_TRY(type, parse_type(word));
    property.type = type;
    property.name = lower_case(words.word());
    return {};
}

Result<> add_element(WordReader& words, Header& header) {
    const std::string name = lower_case(words.word());
    const std::string_view word = words.word();
    const double count = parse_number(word).value_or(-1);
    if (!(count >= 0 && count < 1e18 && count == std::floor(count)))
        return fail("the count of {} is \"{}\"", excerpt(name), excerpt(word));
    header.elements.push_back({name, static_cast<std::size_t>(count)});
    return {};
}

Result<> set_format(WordReader& words, Header& header) {
    const std::string format = lower_case(words.word());
    header.is_text = format == "ascii";
    header.is_big_endian = format == "binary_big_endian";
    if (header.is_text || header.is_big_endian || format == "binary_little_endian") return {};
    return fail("unknown format \"{}\"", excerpt(format));
}

Result<> check_room(const Header& header) {
    // The last number of a text needs no blank after it.
    std::size_t room = header.body.size() + static_cast<std::size_t>(header.is_text);
    for (const Element& element : header.elements) {
        std::size_t min_bytes = 0;
        for (const Property& property : element.properties)
            min_bytes += header.is_text ? 2 : size_of(property.length_type.value_or(property.type));
        if (min_bytes > 0 && element.count > room / min_bytes) {
            return fail("the file is cut off: it has room for at most {} of the {} that element {} counts",
                        with_commas(room / min_bytes), with_commas(element.count), excerpt(element.name));
        }
        room -= min_bytes * element.count;
    }
    return {};
}

}  // namespace

std::size_t size_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].size;
}

int Element::find(std::initializer_list<std::string_view> names, bool is_list) const {
    for (int i = 0; i < std::ssize(properties); ++i) {
        if (properties[i].length_type.has_value() == is_list && std::ranges::count(names, properties[i].name) > 0)
            return i;
    }
    return -1;
}

Result<Header> parse_header(std::string_view bytes) {
    Header header;
    bool has_begun = false, has_format = false, ends_lines_with_return = false;
    while (!bytes.empty()) {
        const std::string_view line = take_line(bytes);
        const std::string_view ending(line.data() + line.size(), bytes.data());
        ++header.lines;
        WordReader words(line);
        const std::string keyword = lower_case(words.word());
        if (keyword.empty()) continue;
        if (!std::exchange(has_begun, true)) {
            if (keyword != "ply") return fail("not a PLY file: it starts with \"{}\"", excerpt(line));
            ends_lines_with_return = ending == "\r";
        }
        if (keyword == "end_header") {
            if (!has_format) return fail("the header names no format");
            // If lines end with CR alone, an LF after the last one is the first byte of the data.
            const std::size_t given_back = ends_lines_with_return && ending == "\r\n" ? 1 : 0;
            header.body = {bytes.data() - given_back, bytes.size() + given_back};
            return check_room(header).map([&] { return header; });
        }
        Result<> read;
        if (keyword == "format") read = set_format(words, header);
        if (keyword == "element") read = add_element(words, header);
        if (keyword == "property") read = add_property(words, header);
        if (!read) return fail("{}, line {}", read.error().message, header.lines);
        has_format = has_format || keyword == "format";
        // Any other line is treated as a comment.
        if (keyword == "comment" && lower_case(words.word()) == "texturefile")
            header.texture_file = words.rest_of_line();
    }
    return fail("the file is cut off: its header has no end_header");
}

}  // namespace hitlab::ply
