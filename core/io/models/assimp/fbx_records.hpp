#pragma once

#include <vector>

#include "core/base/result.hpp"

namespace hitlab::assimp {

/// The outline of an FBX file, binary or text: a tree of named records, without the long arrays of its geometry.
struct FbxRecord {
    std::string name;
    /// The values as text. Integers keep all digits, and names have the form "Class::name".
    std::vector<std::string> values;
    /// The record's array, if it has a short one.
    std::vector<double> numbers;
    std::vector<FbxRecord> children;

    /// Returns the first child of that name, or an empty record.
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const;
    /// Returns an empty string if the index is out of range.
    [[nodiscard]] std::string_view value(std::size_t index) const {
        return index < values.size() ? std::string_view(values[index]) : "";
    }
};

/// Returns an unnamed root. Fails for a file that is cut off, or too small for its counts.
Result<FbxRecord> parse_fbx_records(std::string_view bytes);

}  // namespace hitlab::assimp
