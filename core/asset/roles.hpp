#pragma once

#include "core/asset/tree.hpp"

// What engines read into the name of a node.

namespace hitlab {

/// The collider that a name makes of its node's mesh.
enum class NamedCollider : std::uint8_t {
    none,
    mesh,     ///< Godot's -col and -colonly.
    hull,     ///< Godot's -convcol and -convcolonly.
    hulls,    ///< Unreal's UCX_: one for each piece.
    box,      ///< UBX_
    sphere,   ///< USP_
    capsule,  ///< UCP_
};

struct Role {
    NamedCollider collider = NamedCollider::none;
    /// False for a mesh that is only a collider, and for a level of detail above 0.
    bool is_drawn = true;
    /// Whether it is a level of detail above 0, such as Rock_LOD2. So is all below it.
    bool is_coarse = false;
    /// Of a collider, what is left of its name without the mark: "door_00" of UCX_door_00, "door" of door-colonly.
    std::string subject;

    static Role of(std::string_view name);

    /// Whether its mesh makes a collider other than the one that any drawn mesh has.
    [[nodiscard]] bool has_own_collider() const {
        return collider != NamedCollider::none && !(is_drawn && collider == NamedCollider::mesh);
    }
};

/// For each node, its own name, or else that of the nearest node above that has one; empty if none has.
std::vector<std::string_view> inherited_names(const AssetTree& tree);

/// For each node. If that leaves no mesh to be drawn, all are drawn after all.
std::vector<Role> roles_of(const AssetTree& tree);

/// The node that a mesh which is only a collider stands for: the drawn one that it names, or else its parent, or else
/// the only one that is drawn. -1 for other nodes, and for one that stands alone, as an invisible wall does.
std::vector<int> collider_owners(const AssetTree& tree, std::span<const Role> roles);

}  // namespace hitlab
