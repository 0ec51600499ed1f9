#pragma once

#include "core/asset/tree.hpp"

// The physics extensions of glTF: Khronos's and OMI's, with their earlier drafts. physics_json.cpp reads them all into
// one form, and physics.cpp makes a tree's colliders and bodies of that.

namespace hitlab::gltf {

/// A plane through the origin that faces +Y.
struct PlaneGeometry {
    Vec2 size{infinity};  ///< Along X and Z.
    bool is_double_sided = false;
};

/// The triangles of one of the file's meshes, or of a node and all below it. The other index is -1.
struct MeshGeometry {
    int mesh = -1, node = -1;
    bool is_convex = false;
};

using Geometry = std::variant<Shape, PlaneGeometry, MeshGeometry>;

/// A collider or a trigger, in the coordinates of its node.
struct Volume {
    Geometry geometry;
    bool is_trigger = false;
    SurfaceMaterial material;
    int layer = 0;
    /// Whether it also is a trigger if its body is one, as in OMI's first drafts.
    bool follows_body = false;
};

struct NodePhysics {
    /// It has a type if the node is a body, or gathers the triggers below it into one.
    BodyDef body;
    std::vector<Volume> volumes;
    /// The part's name, if the node is a hitbox that hitlab exported.
    std::optional<std::string> hitbox;
    std::string zone;
};

struct FilePhysics {
    /// Indexed by the file's node index. It is empty if the file has no physics.
    std::vector<NodePhysics> nodes;
    /// Whether hitlab wrote the file. Each part of an object is then a child of that object's node.
    bool is_ours = false;
    std::vector<std::string> warnings;
};

/// Whether read_physics() understands the extension.
bool is_physics_extension(std::string_view name);

/// Reads the physics of a file's JSON, which has `mesh_count` meshes. All indices in the result are in range.
Result<FilePhysics> read_physics(std::string_view json, std::size_t mesh_count);

/// A volume at one of a tree's nodes.
struct PlacedVolume {
    int node = -1;
    const Volume* volume = nullptr;
    /// The tree's nodes that have the meshes of a MeshGeometry.
    std::vector<int> mesh_nodes;
};

/// Gives the nodes their colliders, bodies and layers, from the extensions and then from their names. The tree must
/// have passed check(), and may gain nodes.
Result<> apply_physics(const FilePhysics& physics, std::span<const PlacedVolume> volumes, AssetTree& tree);

}  // namespace hitlab::gltf
