#pragma once

#include <map>
#include <optional>

#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

// A look at a file before Assimp reads it. It refuses what would make Assimp recurse without end or allocate gigabytes,
// and takes down what Assimp gets wrong.

namespace hitlab::assimp {

/// How a node's scale combines with its parent's, by FBX's numbers.
enum class ScaleInheritance : std::uint8_t {
    after_rotation,  ///< RrSs: the parent's scale acts along the child's axes, so it never shears.
    plain,           ///< RSrs: the product of the matrices.
    none,            ///< Rrs: Maya's "segment scale compensate". The parent's own scale only moves the child.
};

struct FileFacts {
    /// The name of a node with a mesh, and that of something of it.
    using Key = std::pair<std::string, std::string>;

    /// Assimp gives a morph target that is off the weight 1.
    std::map<Key, double> morph_weights;
    /// For each bone. Assimp mixes the transform of the mesh's parent into these, where that of the mesh belongs.
    /// Nothing where the names are ambiguous.
    std::map<Key, std::optional<Affine>> bind_matrices;
    /// For a node that does not say.
    ScaleInheritance default_inheritance = ScaleInheritance::plain;
    /// Since 2.8, Blender writes a mesh's place in its parent as a DAE's bind shape, where its place in the world
    /// belongs.
    bool binds_in_parent = false;
    /// A DAE's, in all its digits.
    std::optional<Conversion> declared;
};

Result<FileFacts> fbx_facts(std::string_view bytes);
/// It also writes `bytes` anew without what Assimp trips on: blanks round its numbers, and morphs, which are applied.
Result<FileFacts> dae_facts(std::string& bytes);

}  // namespace hitlab::assimp
