#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/asset/tree.hpp"

// Inspects a file before Assimp reads it. This refuses what would make Assimp recurse without end or allocate
// gigabytes, and records the values that Assimp gets wrong.

namespace hitlab::assimp {

struct FileFacts {
    /// The name of a node with a mesh, and the name of one of its bones.
    using Key = std::pair<std::string, std::string>;

    /// The inverse bind matrix of each bone, or nothing if the names are ambiguous. Assimp wrongly uses the transform
    /// of the mesh's parent for these.
    std::map<Key, std::optional<Affine>> bind_matrices;
    /// Since 2.8, Blender writes a mesh's local transform as a DAE's bind shape matrix, where the world transform
    /// belongs.
    bool binds_in_parent = false;
    /// A DAE's unit and axes, at full precision.
    std::optional<Conversion> declared;
    /// Adds the file's clips to the checked tree that Assimp read, since Assimp drops the interpolation of keys. For an
    /// FBX it also sets the rest pose, and may add nodes. It may be empty.
    std::function<Result<>(AssetTree&)> animate;
};

Result<FileFacts> fbx_facts(std::string_view bytes);
/// Also rewrites `bytes` as UTF-8 without what Assimp fails on: numbers are trimmed, morphs are applied,
/// and animations are left out.
Result<FileFacts> dae_facts(std::string& bytes);

/// The outline of an FBX file, binary or text: a tree of named records, without the long arrays of its geometry.
struct FbxRecord {
    std::string name;
    /// The values as text. Integers keep all digits, and names have the form "Class::name".
    std::vector<std::string> values;
    /// The record's array, if it is short, or needed for a clip or a blend shape.
    std::vector<double> numbers;
    std::vector<FbxRecord> children;

    /// Returns the first child of that name, or an empty record.
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const;
    /// Returns an empty string if the index is out of range.
    [[nodiscard]] std::string_view value(std::size_t index) const {
        return index < values.size() ? std::string_view(values[index]) : "";
    }
};

/// The name of the root of a binary file. That of a text file has none.
inline constexpr std::string_view binary_fbx = "Kaydara FBX Binary";

/// Returns the root. Fails for a file that is cut off, or too small for its counts.
Result<FbxRecord> parse_fbx_records(std::string_view bytes);

/// See FileFacts::animate. The records must have passed fbx_facts().
Result<> animate_fbx(const FbxRecord& root, std::size_t file_bytes, AssetTree& tree);

}  // namespace hitlab::assimp
