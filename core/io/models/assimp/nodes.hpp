#pragma once

#include <assimp/scene.h>

#include "core/asset/tree.hpp"
#include "core/io/models/assimp/facts.hpp"

// Assimp's headers stay within this folder.

namespace hitlab::assimp {

inline Vec3 to_vec3(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}
Affine to_affine(const aiMatrix4x4& m);
/// Converts a float through its shortest decimal form, so that an inch is 2.54 cm and not 2.5399999618.
std::optional<double> metadata_number(const aiMetadata* metadata, const std::string& key);

/// A node of the file. Assimp expands an FBX node's pivots and offsets into a chain of nodes, which this joins again.
struct SourceNode {
    /// The product of their transforms is the node's own. The last has its name and its meshes.
    std::vector<const aiNode*> chain;
    int parent = -1;
    /// FBX's geometric transform, which moves its meshes but not its children.
    Affine geometric;

    // These are in the rest pose.
    Affine own;    ///< The product of the chain.
    Affine world;  ///< In the file's unit and axes.

    [[nodiscard]] const aiNode& last() const { return *chain.back(); }
};

/// Returns parents before children. The root of an FBX or a DAE stands for the scene, and is left out unless
/// `keeps_root`.
std::vector<SourceNode> source_nodes(const aiScene& scene, bool keeps_root);

}  // namespace hitlab::assimp
