#pragma once

#include "core/asset/tree.hpp"

// The naming conventions of Unreal and Godot for collision meshes and detail levels.

namespace hitlab {

/// What a name says about its node.
struct NameMeaning {
    MeshColliderType collider = MeshColliderType::none;
    /// False for a mesh that is only a collider, and for a detail level above 0.
    bool is_drawn = true;
    /// Whether it is a detail level above 0, such as Rock_LOD2.
    bool is_lod = false;
    /// A collider's name without its prefix or suffix: "door_00" for UCX_door_00, "door" for door-colonly.
    std::string subject;

    static NameMeaning of(std::string_view name);
    /// Whether the mesh makes a collider other than the mesh collider that any drawn mesh has.
    [[nodiscard]] bool has_own_collider() const {
        return collider != MeshColliderType::none && !(is_drawn && collider == MeshColliderType::mesh);
    }
};

/// Returns each node's name, or else that of its nearest named ancestor, or else an empty one.
std::vector<std::string_view> inherited_names(const AssetTree& tree);

/// Sets the nodes' roles and adds their colliders from their names. If that would leave nothing drawn, all is drawn.
///
/// A collision mesh goes to the drawn node that it names, or else to its parent, or else to the only drawn node.
/// Failing those, it stands alone as an invisible wall.
void apply_naming_conventions(AssetTree& tree);

}  // namespace hitlab
