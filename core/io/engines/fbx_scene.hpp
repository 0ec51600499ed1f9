#pragma once

#include "core/io/engines/fbx_record.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {

/// Nodes, meshes and materials as binary FBX. It is given metres, and writes centimetres with Y up, which importers
/// that read the file's unit and those that ignore it both take rightly.
class FbxScene {
public:
    using Id = std::int64_t;
    static constexpr Id root = 0;

    struct Node {
        std::string name;
        Id parent = root;
        Transform transform;
        /// Nothing for a group. Nodes may share one.
        std::optional<Id> geometry;
        /// Names and values, which importers keep as the node's own properties.
        std::vector<std::pair<std::string, std::string>> properties;
    };

    explicit FbxScene(SideFiles& side_files);
    FbxScene(const FbxScene&) = delete;
    FbxScene& operator=(const FbxScene&) = delete;

    /// Welded, with its normals, smooth and sharp edges, texture coordinates and colours.
    Id add_geometry(const std::string& name, const Model& model);
    Id add_node(const Node& node);
    /// For a node with the geometry of `model`.
    void add_materials(Id node, const Model& model, Color tint);

    /// Call it once.
    std::string finish();

private:
    /// Its id is `last_id_`.
    FbxRecord& add_object(const char* type, const std::string& name, const char* kind);
    Id add_material(const Material& material, Color tint);

    SideFiles& side_files_;
    FbxRecord file_;
    FbxRecord *definitions_, *objects_, *connections_;
    Id last_id_ = 1000;
    std::map<std::string, int> counts_;
    std::map<std::tuple<std::string, std::uint32_t, ImagePtr>, Id> materials_;
    UniqueNames material_names_;
};

/// A name that FBX can hold, and under which importers keep a mesh.
std::string fbx_name(const std::string& name);

}  // namespace hitlab::writers
