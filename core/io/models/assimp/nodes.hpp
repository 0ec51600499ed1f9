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
/// Through its shortest digits, so that an inch is 2.54 cm and not 2.5399999618.
std::optional<double> metadata_number(const aiMetadata* metadata, const std::string& key);

/// A node of the file. Assimp spells an FBX node's pivots and offsets out as a chain of nodes, of which this is one.
struct SourceNode {
    /// Their transforms multiply to its own. The last has its name and its meshes.
    std::vector<const aiNode*> chain;
    int parent = -1;
    /// FBX's geometric transform, which moves its meshes but not its children.
    Affine geometric;
    ScaleInheritance inheritance = ScaleInheritance::plain;

    // At rest.
    Affine own;    ///< The product of the chain.
    Affine world;  ///< With its inheritance applied, in the file's unit and axes.

    [[nodiscard]] const aiNode& last() const { return *chain.back(); }
};

/// Parents first. The root of an FBX or a DAE stands for the scene, and is left out unless `keeps_root`.
std::vector<SourceNode> source_nodes(const aiScene& scene, const FileFacts& facts, bool keeps_root);

/// The plain transform that gives a node the place that it has, by its rule of inheritance, when its own is `own`.
Affine in_parent(std::span<const SourceNode> nodes, const SourceNode& node, const Affine& own);

/// Channels of the nodes of a chain become channels of the one node that they are.
Clip read_clip(const aiAnimation& animation, std::span<const SourceNode> nodes, const AssetTree& tree);

}  // namespace hitlab::assimp
