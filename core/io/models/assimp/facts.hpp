#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

// Inspects a file before Assimp reads it. This refuses what would make Assimp recurse without end or allocate
// gigabytes, and records the values that Assimp gets wrong.

namespace hitlab::assimp {

/// How a node's scale combines with its parent's, by FBX's numbers.
enum class ScaleInheritance : std::uint8_t {
    after_rotation,  ///< RrSs: the parent's scale acts along the child's axes, so it never shears.
    plain,           ///< RSrs: the product of the matrices.
    none,            ///< Rrs: Maya's "segment scale compensate". The parent's own scale only moves the child.
};

struct FileFacts {
    /// The name of a node with a mesh, and the name of one of its morph targets or bones.
    using Key = std::pair<std::string, std::string>;

    /// The default weights. Assimp reports 1 for a morph target that is off.
    std::map<Key, double> morph_weights;
    /// The inverse bind matrix of each bone, or nothing if the names are ambiguous. Assimp wrongly uses the transform
    /// of the mesh's parent for these.
    std::map<Key, std::optional<Affine>> bind_matrices;
    /// Applies to nodes that declare none.
    ScaleInheritance default_inheritance = ScaleInheritance::plain;
    /// Since 2.8, Blender writes a mesh's local transform as a DAE's bind shape matrix, where the world transform
    /// belongs.
    bool binds_in_parent = false;
    /// A DAE's unit and axes, at full precision.
    std::optional<Conversion> declared;
};

Result<FileFacts> fbx_facts(std::string_view bytes);
/// Also rewrites `bytes` as UTF-8 without what Assimp fails on: numbers are trimmed, and morphs are applied.
Result<FileFacts> dae_facts(std::string& bytes);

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
