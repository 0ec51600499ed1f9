// Unreal uses the siblings of a mesh that are named UBX_, USP_, UCP_ or UCX_, followed by the mesh's name and a number,
// as its simple collision. It rebuilds boxes, spheres and capsules from their triangles.

#include "core/io/engines/unreal/unreal.hpp"

#include "core/base/text.hpp"
#include "core/io/engines/fbx/scene.hpp"

namespace hitlab::writers {
namespace {

constexpr int unreal_segments = 16;

const char* collision_prefix(const Shape& part) {
    return match(
        part, [](const Sphere&) { return "USP"; }, [](const Capsule&) { return "UCP"; },
        [](const Box&) { return "UBX"; }, [](const Cylinder&) { return "UCX"; },
        [](const Faceted auto&) { return "UCX"; });
}

/// Unreal's classic importer takes a mesh for collision if one of these words is anywhere in its name. So an underscore
/// breaks them up: "SUSPENSION" becomes "SU_SPENSION".
std::string unreal_name(const std::string& wanted) {
    std::string name = fbx_name(wanted);
    for (const std::string_view word : {"ucx", "ubx", "usp", "ucp", "mcdcx"}) {
        for (std::size_t at = 0; (at = lower_case(name).find(word, at)) != std::string::npos;) name.insert(++at, "_");
    }
    return name;
}

/// Returns a name as importers compare it, which ignore its case and replace some characters.
std::string unreal_key(const std::string& name) {
    return lower_case(plain_name(name, " .,/`%"));
}

/// FBX has no rigid bodies, so their settings are written as user properties.
std::vector<std::pair<std::string, std::string>> body_properties(const ExportNode& node) {
    std::vector<std::pair<std::string, std::string>> properties;
    const auto add = [&](const char* name, const auto& value) {
        if (value) properties.emplace_back(name, fmt::format("{}", *value));
    };
    if (node.body.type) properties.emplace_back("body", body_type_names[static_cast<std::size_t>(node.type())]);
    add("layer", node.layer);
    add("friction", node.body.material.friction);
    add("bounciness", node.body.material.restitution);
    if (node.mass) add("mass", &node.mass->mass);
    return properties;
}

class UnrealWriter {
public:
    UnrealWriter(const ExportScene& scene, Exported& exported)
        : scene_(scene), notes_(exported.notes), side_files_(scene, exported) {
        for (const ExportNode& node : scene.nodes) {
            node_names_.push_back(names_.take(unreal_name(node.name)));
            node_keys_.insert(unreal_key(node_names_.back()));
        }
        for (const ExportCollider& collider : scene.colliders) {
            const std::vector<std::string> names = part_names(collider, ":");
            std::vector<FbxScene::Id>& geometries = part_geometries_.emplace_back();
            for (std::size_t i = 0; i < names.size(); ++i)
                geometries.push_back(
                    fbx_.add_geometry(names[i], Model::of(surface_mesh(collider.parts[i].shape, unreal_segments))));
        }
    }

    std::string file() {
        const std::vector<std::vector<std::size_t>> children = scene_.children();
        std::vector<FbxScene::Id> ids;
        for (const ExportNode& node : scene_.nodes)
            ids.push_back(add_node(node, node_names_[ids.size()], node.parent ? ids[*node.parent] : FbxScene::root,
                                   !children[ids.size()].empty()));

        const auto note_first = [&](const std::vector<std::string>& notes) {
            if (!notes.empty())
                notes_.push_back(notes[0] +
                                 (notes.size() > 1 ? fmt::format("; likewise {} more", notes.size() - 1) : ""));
        };
        note_first(renamed_);
        note_first(missing_models_);
        if (std::ranges::any_of(scene_.nodes, [](const ExportNode& node) { return !body_properties(node).empty(); }))
            notes_.emplace_back(
                "FBX holds a body's type, layer, material and mass only as metadata; set them in Unreal");
        return fbx_.finish();
    }

private:
    /// Returns the FBX node that becomes the parent of the node's children.
    FbxScene::Id add_node(const ExportNode& node, const std::string& name, FbxScene::Id parent, bool has_children) {
        FbxScene::Node written{name, parent, node.pose, {}, body_properties(node)};
        if (written.name != node.name) {
            written.properties.emplace_back("source_name", node.name);
            renamed_.push_back(
                fmt::format("{} is called {}, so that importers find it and keep it", node.name, written.name));
        }
        if (!node.model && !node.collider) return fbx_.add_node(written);

        const Vec3 scale = node.model ? node.model_scale : node.collider_scale;
        // The children must not inherit the scale.
        const bool needs_pivot = has_children && scale != Vec3(1);
        if (needs_pivot) {
            written.parent = fbx_.add_node({names_.take(written.name + "_pivot"), parent, node.pose});
            written.transform = {};
        }
        written.transform.scale = scale;
        written.geometry = render_geometry(node, written.name);
        const FbxScene::Id id = fbx_.add_node(written);
        if (node.model) fbx_.add_materials(id, *scene_.models[*node.model].model, node.tint);

        if (node.collider) add_collision(*node.collider, written);
        return needs_pivot ? written.parent : id;
    }

    /// Collision belongs to Unreal's mesh asset, so nodes share a mesh only if they share a collider too.
    FbxScene::Id render_geometry(const ExportNode& node, const std::string& name) {
        if (!node.model)
            missing_models_.push_back(fmt::format("{} has no model, so its collider is used as the render mesh", name));
        const auto [found, is_new] = render_geometries_.try_emplace({node.model, node.collider});
        if (!is_new) return found->second;
        if (node.model) {
            const ExportModel& model = scene_.models[*node.model];
            found->second = fbx_.add_geometry(geometry_names_.take(unreal_name(model.name)), *model.model);
        } else if (node.collider) {
            Mesh all;
            for (const Part& part : scene_.colliders[*node.collider].parts) all.append(surface_mesh(part.shape));
            found->second = fbx_.add_geometry(geometry_names_.take(name), Model::of(std::move(all)));
        }
        return found->second;
    }

    void add_collision(std::size_t collider, const FbxScene::Node& beside) {
        const std::vector<Part>& parts = scene_.colliders[collider].parts;
        std::size_t number = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            // UCX_Wall_01 would belong to an object called Wall_01, so such a number is skipped.
            std::string numbered;
            do {
                numbered = fmt::format("{}_{:02}", beside.name, number++);
            } while (node_keys_.contains(unreal_key(numbered)));
            FbxScene::Node part{fmt::format("{}_{}", collision_prefix(parts[i].shape), numbered), beside.parent,
                                beside.transform, part_geometries_[collider][i]};
            if (!parts[i].name.empty()) part.properties.emplace_back("part", plain_name(parts[i].name));
            fbx_.add_node(part);
        }
    }

    const ExportScene& scene_;
    std::vector<std::string>& notes_;
    SideFiles side_files_;
    FbxScene fbx_{side_files_};
    /// Collision finds its mesh by name, so no two nodes of the file may share one.
    UniqueNames names_, geometry_names_;
    std::vector<std::string> node_names_;
    std::set<std::string> node_keys_;
    std::vector<std::vector<FbxScene::Id>> part_geometries_;
    /// The key is the model and the collider.
    std::map<std::pair<std::optional<std::size_t>, std::optional<std::size_t>>, FbxScene::Id> render_geometries_;
    std::vector<std::string> renamed_, missing_models_;
};

}  // namespace

Result<std::string> write_unreal(const ExportScene& scene, Exported& exported) {
    return UnrealWriter(scene, exported).file();
}

}  // namespace hitlab::writers
