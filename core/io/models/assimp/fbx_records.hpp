#pragma once

#include <vector>

#include "core/base/result.hpp"

namespace hitlab::assimp {

/// The outline of an FBX file, binary or text: a tree of named records, without the long arrays of its geometry.
struct FbxRecord {
    std::string name;
    /// Its values in order, each as text: whole numbers with all their digits, and names as "Class::name".
    std::vector<std::string> values;
    /// Its array, if it has one and that is short.
    std::vector<double> numbers;
    std::vector<FbxRecord> children;

    /// The first child of that name, or an empty record.
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const;
    /// Empty if it has no such.
    [[nodiscard]] std::string_view value(std::size_t index) const {
        return index < values.size() ? std::string_view(values[index]) : "";
    }
};

/// A root without a name. It refuses a file that is cut off, or whose counts it cannot hold.
Result<FbxRecord> parse_fbx_records(std::string_view bytes);

}  // namespace hitlab::assimp
