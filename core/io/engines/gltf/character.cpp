// Adds hitboxes to a user's own glTF. It is edited as JSON, so everything that hitlab does not understand is kept.

#include <nlohmann/json.hpp>

#include "core/asset/rig.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/models/gltf/data.hpp"

namespace hitlab::writers {
namespace {

using Tree = nlohmann::json;

constexpr const char* bodies_extension = "KHR_physics_rigid_bodies";

/// A glTF file that the reader has accepted, or one of ours. So its JSON is not nested too deep, though any of its
/// members may have a type that makes nlohmann::json throw.
struct GltfFile {
    Tree json;
    std::string binary;

    static GltfFile of(std::string_view bytes) {
        const gltf::Chunks chunks =
            bytes.starts_with("glTF") ? gltf::split_glb(bytes).value_or(gltf::Chunks{}) : gltf::Chunks{bytes};
        std::string text = decode_text(std::string(chunks.json)).value_or("");
        // Some exporters pad it with zeros.
        text.resize(text.rfind('}') + 1);
        return {Tree::parse(text, nullptr, true, true), std::string(chunks.binary)};
    }

    /// Returns the array at a JSON pointer, or null if there is none.
    Tree* list(const char* pointer) {
        const Tree::json_pointer place(pointer);
        return json.contains(place) ? &json[place] : nullptr;
    }

    [[nodiscard]] std::string finish(bool is_binary) && {
        if (!is_binary && !binary.empty()) json["buffers"][0]["uri"] = data_uri("application/octet-stream", binary);
        // The generator comes first, where is_foreign_file() looks for it.
        Tree asset = std::move(json["asset"]);
        asset.erase("generator");
        asset["version"] = "2.0";
        json.erase("asset");
        const std::string text =
            fmt::format(R"({{"asset":{{"generator":"hitlab",{},{})", asset.dump().substr(1), json.dump().substr(1));
        return is_binary ? glb_bytes(text, binary) : text + "\n";
    }
};

std::string media_type_of(const Path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".jpg") return "image/jpeg";
    return extension.empty() ? "application/octet-stream" : "image/" + extension.substr(1);
}

/// Embeds external buffers and images as data URIs. A missing image keeps its URI.
Result<> embed_files(GltfFile& file, const Path& folder) {
    for (const char* list : {"/buffers", "/images"}) {
        Tree none;
        for (Tree& item : file.list(list) ? *file.list(list) : none) {
            const std::string uri = item.value("uri", "");
            if (uri.empty() || uri.starts_with("data:")) continue;
            const Path path = resolve_reference(folder, gltf::file_named_by(folder, uri));
            const bool is_buffer = list == std::string_view("/buffers");
            const Result<std::string> bytes = read_bytes(path);
            if (is_buffer) HITLAB_CHECK(bytes);
            if (bytes) item["uri"] = data_uri(is_buffer ? "application/octet-stream" : media_type_of(path), *bytes);
        }
    }
    return {};
}

/// Appends the arrays of one file to those of another, and offsets the indices in them.
class GltfMerger {
public:
    GltfMerger(GltfFile& into, GltfFile& from) : into_(into), from_(from) {}

    /// Returns the nodes of `from`, which the caller still has to add.
    Tree merge() {
        if (!from_.binary.empty()) from_.json["buffers"][0]["uri"] = data_uri("application/octet-stream", from_.binary);
        const std::size_t buffers = append("/buffers", {});
        const std::size_t views = append("/bufferViews", {{"/buffer", buffers}});
        const std::size_t accessors = append("/accessors", {{"/bufferView", views}});
        const std::size_t meshes =
            append("/meshes", {{"/primitives/0/attributes/POSITION", accessors}, {"/primitives/0/indices", accessors}});
        const std::size_t shapes = append("/extensions/KHR_implicit_shapes/shapes", {});
        const std::size_t materials = append("/extensions/KHR_physics_rigid_bodies/physicsMaterials", {});
        const std::size_t filters = append("/extensions/KHR_physics_rigid_bodies/collisionFilters", {});
        const std::size_t omi_shapes =
            append("/extensions/OMI_physics_shape/shapes", {{"/convex/mesh", meshes}, {"/trimesh/mesh", meshes}});
        for (Tree& node : from_.json["nodes"]) {
            if (!node.contains("extensions")) continue;
            for (Tree& role : node["extensions"]["OMI_physics_body"]) shift(role, {{"/shape", omi_shapes}});
            for (Tree& role : node["extensions"][bodies_extension])
                shift(role, {{"/geometry/shape", shapes},
                             {"/geometry/mesh", meshes},
                             {"/physicsMaterial", materials},
                             {"/collisionFilter", filters}});
        }
        for (const char* extension : gltf_physics_extensions) {
            Tree& used = into_.json["extensionsUsed"];
            if (std::ranges::count(used, Tree(extension)) == 0) used.push_back(extension);
        }
        // It must be there even if it is empty, as in the file of a collider alone.
        if (Tree& lists = into_.json["extensions"][bodies_extension]; lists.is_null()) lists = Tree::object();
        return from_.json["nodes"];
    }

private:
    using Shifts = std::initializer_list<std::pair<const char*, std::size_t>>;

    static void shift(Tree& item, Shifts shifts) {
        for (const auto& [pointer, by] : shifts) {
            const Tree::json_pointer place(pointer);
            if (item.contains(place)) item[place] = item[place].get<std::size_t>() + by;
        }
    }

    /// Returns the index that the first item gets.
    std::size_t append(const char* pointer, Shifts shifts) {
        Tree* added = from_.list(pointer);
        if (!added) return 0;
        Tree& list = into_.json[Tree::json_pointer(pointer)];
        const std::size_t first = list.size();
        for (Tree& item : *added) {
            shift(item, shifts);
            list.push_back(item);
        }
        return first;
    }

    GltfFile& into_;
    GltfFile& from_;
};

Tree& roots_of(Tree& json) {
    return json["scenes"][json.value("scene", std::size_t{0})]["nodes"];
}

/// Removes the hitboxes of an earlier export. They remain as empty nodes outside the scene, so that no index changes.
void remove_hitboxes(Tree& json) {
    const auto is_ours = [&](const Tree& index) {
        return json["nodes"][index.get<std::size_t>()].contains(Tree::json_pointer("/extras/hitlab_hitbox"));
    };
    const auto drop_from = [&](Tree& list) {
        list.erase(std::remove_if(list.begin(), list.end(), is_ours), list.end());
    };
    if (json.contains("scenes")) drop_from(roots_of(json));
    for (Tree& node : json["nodes"]) {
        if (node.contains(Tree::json_pointer("/extensions/KHR_physics_rigid_bodies/extras/hitlab_ragdoll")))
            node["extensions"].erase(bodies_extension);
        if (!node.contains("children")) continue;
        drop_from(node["children"]);
        if (node["children"].empty()) node.erase("children");
    }
    for (std::size_t i = 0; i < json["nodes"].size(); ++i) {
        if (is_ours(i)) json["nodes"][i] = Tree::object();
    }
}

Result<std::string> packed_glb(std::string_view bytes, const Path& folder, const std::map<int, std::string>& names,
                               const std::vector<int>& joints) try {
    GltfFile file = GltfFile::of(bytes);
    HITLAB_CHECK(embed_files(file, folder));
    for (const auto& [node, name] : names) file.json.at("nodes").at(node)["name"] = name;
    remove_hitboxes(file.json);
    if (!joints.empty()) file.json["skins"].push_back({{"joints", joints}});
    for (const char* list : {"/extensionsUsed", "/extensions/KHR_implicit_shapes/shapes",
                             "/extensions/OMI_physics_shape/shapes", "/meshes", "/accessors"}) {
        if (file.list(list) && !file.list(list)->is_array()) return fail("its {} is not an array", list + 1);
    }
    for (const char* object :
         {"/extensions", "/extensions/KHR_physics_rigid_bodies", "/extensions/OMI_physics_shape"}) {
        if (file.list(object) && !file.list(object)->is_object()) return fail("its {} is not an object", object + 1);
    }
    return std::move(file).finish(true);
} catch (const Tree::exception& error) {
    return fail("its JSON cannot be edited: {}", error.what());
}

int node_in_file(const ExportScene& scene, int node) {
    return has_own_gltf(scene) ? scene.character->rig->tree().nodes[node].in_file : node;
}

/// Adds a node that the next export removes again, below one of the rig's or at the top. Returns its index.
std::size_t add_our_node(Tree& json, Tree node, int parent) {
    const std::size_t index = json["nodes"].size();
    (parent < 0 ? roots_of(json) : json["nodes"][parent]["children"]).push_back(index);
    json["nodes"].push_back(std::move(node));
    return index;
}

void set_place(Tree& node, const Transform& place) {
    const auto& [position, rotation, scale] = place;
    node["translation"] = {position.x, position.y, position.z};
    node["rotation"] = {rotation.x, rotation.y, rotation.z, rotation.w};
    if (scale != Vec3(1)) node["scale"] = {scale.x, scale.y, scale.z};
}

Tree gltf_limits(const BodyJoint& joint) {
    const auto limit = [](const char* kind, const std::vector<int>& axes, double low, double high) {
        return Tree{{kind, axes}, {"min", low}, {"max", high}};
    };
    Tree limits = Tree::array({limit("linearAxes", {0, 1, 2}, 0, 0)});
    limits.push_back(joint.is_hinge ? limit("angularAxes", {0, 1}, 0, 0)
                                    : limit("angularAxes", {1, 2}, 0, joint.swing));
    limits.push_back(joint.is_hinge ? limit("angularAxes", {2}, joint.lower, joint.upper)
                                    : limit("angularAxes", {0}, -joint.twist, joint.twist));
    return {{"limits", limits}};
}

/// Makes each body's bone a rigid body, with a node on either side of its joint. Returns each body's collision filter.
std::vector<std::size_t> add_gltf_ragdoll(Tree& json, const ExportScene& scene) {
    const Ragdoll& ragdoll = *scene.character.value().ragdoll;
    const Rig& rig = *scene.character.value().rig;
    const auto system_of = [&](int body) { return "ragdoll " + rig.name(ragdoll.bodies[body].node); };
    const auto add_frame = [&](int bone, const Affine& frame, const std::string& name, Tree node) {
        set_place(node, {(rig.rest()[bone].inverse() * frame).offset,
                         Transform::from(rig.rest()[bone].inverse() * frame).rotation});
        node.update({{"name", name}, {"extras", {{"hitlab_hitbox", false}}}});
        return add_our_node(json, std::move(node), node_in_file(scene, bone));
    };
    std::vector<std::size_t> filters;
    for (int i = 0; i < std::ssize(ragdoll.bodies); ++i) {
        const auto& [bone, parent, mass, joint] = ragdoll.bodies[i];
        json["nodes"][node_in_file(scene, bone)]["extensions"][bodies_extension] = {
            {"motion", {{"mass", mass.mass}}}, {"extras", {{"hitlab_ragdoll", true}}}};
        Tree filter{{"collisionSystems", Tree::array({system_of(i)})}};
        if (scene.nodes[0].layer) filter["collisionSystems"].push_back(fmt::format("layer_{}", *scene.nodes[0].layer));
        for (const auto& [a, b] : ragdoll.ignored_pairs) {
            if (a == i || b == i) filter["notCollideWithSystems"].push_back(system_of(a + b - i));
        }
        Tree& lists = json["extensions"][bodies_extension];
        filters.push_back(lists["collisionFilters"].size());
        lists["collisionFilters"].push_back(filter);
        if (parent < 0) continue;
        const std::size_t limits = lists["physicsJoints"].size();
        lists["physicsJoints"].push_back(gltf_limits(joint));
        const std::size_t end =
            add_frame(bone, {joint.child_axes, joint.pivot}, rig.name(bone) + "_joint_end", Tree::object());
        add_frame(ragdoll.bodies[parent].node, {joint.parent_axes, joint.pivot}, rig.name(bone) + "_joint",
                  {{"extensions", {{bodies_extension, {{"joint", {{"connectedNode", end}, {"joint", limits}}}}}}}});
    }
    return filters;
}

}  // namespace

bool has_own_gltf(const ExportScene& scene) {
    assert(scene.character);
    return !scene.model_file.empty() && scene.character->rig->tree().nodes.at(0).in_file >= 0;
}

Result<std::string> character_glb(const ExportScene& scene, const std::map<int, std::string>& names,
                                  std::span<const int> joints) {
    const bool is_own = has_own_gltf(scene);
    HITLAB_TRY(bytes, is_own ? read_bytes(scene.model_file) : rig_glb(*scene.character->rig));
    if (!is_own && joints.empty()) return bytes;
    std::vector<int> in_file;
    for (const int joint : joints) in_file.push_back(node_in_file(scene, joint));
    Result<std::string> packed = packed_glb(bytes, scene.model_file.parent_path(), names, in_file);
    if (!packed) return fail_in(path_text(scene.model_file), packed.error());
    return packed;
}

Result<std::string> gltf_with_hitboxes(const ExportScene& scene, std::string_view parts) {
    HITLAB_TRY(glb, character_glb(scene));
    const ExportCharacter& character = *scene.character;
    GltfFile file = GltfFile::of(glb);
    GltfFile added = GltfFile::of(parts);
    const Tree nodes = GltfMerger(file, added).merge();
    const Tree& part_nodes = nodes[0]["children"];
    const std::vector<Part>& all = scene.colliders.at(0).parts;
    assert(part_nodes.size() >= all.size());
    const std::vector<std::size_t> filters =
        character.ragdoll ? add_gltf_ragdoll(file.json, scene) : std::vector<std::size_t>();
    for (std::size_t i = 0; i < all.size(); ++i) {
        Tree node = nodes[part_nodes[i].get<std::size_t>()];
        set_place(node, character.place(all[i]));
        // Importers find bones by their names, so a hitbox must not have its bone's name.
        node["extras"] = {{"hitlab_hitbox", node["name"]}};
        if (!all[i].zone.empty()) node["extras"]["zone"] = all[i].zone;
        node["name"] = node["name"].get<std::string>() + "_hitbox";
        const int bone = all[i].bone.empty() ? -1 : character.rig->find_bone(all[i].bone).value();
        if (character.ragdoll)
            node["extensions"][bodies_extension]["collider"]["collisionFilter"] =
                filters[character.ragdoll->body_of_node[bone]];
        add_our_node(file.json, std::move(node), bone < 0 ? -1 : node_in_file(scene, bone));
    }
    return std::move(file).finish(extension_of(scene.path) == ".glb");
}

}  // namespace hitlab::writers
