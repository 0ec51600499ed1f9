#pragma once

#include <optional>
#include <vector>

#include "core/base/result.hpp"

namespace hitlab::ply {

enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

std::size_t size_of(Type type);

struct Property {
    std::string name;  ///< In lower case.
    Type type = Type::float32;
    /// For a list property, the type of its length.
    std::optional<Type> length_type;
};

struct Element {
    std::string name;  ///< In lower case.
    std::size_t count = 0;
    std::vector<Property> properties;

    /// Returns the first property that has one of the names, or -1.
    [[nodiscard]] int find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

struct Header {
    bool is_text = true, is_big_endian = false;
    std::vector<Element> elements;
    std::string texture_file;
    /// All that follows the header.
    std::string_view body;
    std::size_t lines = 0;
};

/// Also refuses counts that the rest of `bytes` is too small for.
Result<Header> parse_header(std::string_view bytes);

}  // namespace hitlab::ply
