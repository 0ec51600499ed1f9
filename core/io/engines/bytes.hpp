#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace hitlab::writers {

static_assert(std::endian::native == std::endian::little, "glTF, FBX and STL are copied from memory as it is");

template <class T>
std::string_view array_bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::string value_bytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// As four bytes.
inline std::string word_bytes(std::size_t value) {
    return value_bytes(static_cast<std::uint32_t>(value));
}

}  // namespace hitlab::writers
