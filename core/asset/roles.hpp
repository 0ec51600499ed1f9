#pragma once

#include "core/asset/tree.hpp"

// The naming conventions of Unreal and Godot for collision meshes and detail levels.

namespace hitlab {

/// What a name says about its node.
struct NameMeaning {
    MeshColliderType collider = MeshColliderType::none;
    /// False for a mesh that is only a collider or a helper, and for a node that is left out.
    bool is_drawn = true;
    /// Whether it is left out with all below it, as Rock_LOD2 and sketch-noimp are.
    bool is_left_out = false;
    /// A collider's name without its prefix or suffix: "door_00" for UCX_door_00, "door" for door-colonly.
    std::string subject;
    /// Whether it is a dynamic body, by Godot's -rigid or -vehicle.
    bool moves = false;
    /// Godot's -wheel. Below a vehicle it is no collider, as the vehicle finds the ground by a ray.
    bool is_wheel = false;

    static NameMeaning of(std::string_view name);
    [[nodiscard]] bool is_vehicle() const { return moves && collider == MeshColliderType::none; }
};

/// Returns each node's name, or else that of its nearest named ancestor, or else an empty one.
std::vector<std::string_view> inherited_names(const AssetTree& tree);

/// Sets the nodes' roles and adds their colliders and bodies from their names, on top of what the file says otherwise.
/// If the names would leave nothing drawn, they hide nothing.
///
/// A collision mesh goes to the drawn node that it names, or else to its parent, or else to the only drawn node.
/// Failing those, it stands alone as an invisible wall.
void apply_naming_conventions(AssetTree& tree);

}  // namespace hitlab
