#pragma once

#include <map>
#include <optional>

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

}  // namespace hitlab::assimp
