#pragma once

#include "core/io/engines/fbx/record.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {

/// Writes nodes, meshes and materials as binary FBX. It takes metres and writes centimetres with Y up, which is right
/// both for importers that read the file's unit and for those that ignore it.
class FbxScene {
public:
    using Id = std::int64_t;
    static constexpr Id root = 0;

    struct Node {
        std::string name;
        Id parent = root;
        Transform transform;
        /// A group has no geometry. Several nodes may share one.
        std::optional<Id> geometry;
        /// Names and values, which importers keep as the node's user properties.
        std::vector<std::pair<std::string, std::string>> properties;
    };

    explicit FbxScene(SideFiles& side_files);
    FbxScene(const FbxScene&) = delete;
    FbxScene& operator=(const FbxScene&) = delete;

    /// Adds a welded mesh, with its normals, smooth and sharp edges, texture coordinates and colours.
    Id add_geometry(const std::string& name, const Model& model);
    Id add_node(const Node& node);
    /// Assigns the materials of `model` to a node that has its geometry.
    void add_materials(Id node, const Model& model, Color tint);

    /// Returns the file's bytes. Call it only once.
    std::string finish();

private:
    /// Appends an object, whose id is then `last_id_`.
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

/// Returns a name that FBX can hold, and under which importers keep a mesh.
std::string fbx_name(const std::string& name);

}  // namespace hitlab::writers
