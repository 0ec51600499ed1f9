#pragma once

#include "core/asset/pose.hpp"
#include "core/scene/asset.hpp"

// Builds the colliders that a tree's nodes have. A split model and a whole one both get theirs here, so they agree.

namespace hitlab {

/// Returns the shapes that a collision mesh stands for. The mesh must have a triangle.
Result<std::vector<Shape>> collider_shapes(MeshColliderType collider, const Mesh& mesh);

/// Builds the parts of a tree's nodes in one pose. The arguments must outlive it.
class NodeParts {
public:
    /// A collider that cannot be made is left out, with an entry in `warnings`.
    NodeParts(const AssetTree& tree, const TreePose& pose, std::span<const Affine> world,
              std::vector<std::string>& warnings);

    /// Returns the parts of one of a node's colliders, in the coordinates that `from_node` and `from_world` lead to.
    [[nodiscard]] std::vector<Part> of(const NodeCollider& collider, const Affine& from_node,
                                       const Affine& from_world) const;

private:
    const AssetTree& tree_;
    const TreePose& pose_;
    std::span<const Affine> world_;
    std::vector<std::string_view> names_;
    std::vector<std::string>& warnings_;
};

/// Whether a node is solid by its drawn mesh, provided that it has no parts.
bool collides_by_mesh(const AssetTree& tree, int node);

/// Whether the nodes say anything of collision or bodies. If not, the model collides by its drawn mesh.
bool has_physics(const AssetTree& tree);

/// Returns what a tree gives its model as one object, at rest. It may add to the tree's warnings. Fails if the
/// instances of its colliders together exceed our limits.
Result<OwnColliders> own_colliders(AssetTree& tree);

}  // namespace hitlab
