// Writes a scene that inherits the imported character, and attaches hitboxes to its skeleton. Godot turns a glTF's
// joints into a Skeleton3D, which takes their place below the nodes that are not joints.

#include "core/asset/rig.hpp"
#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/scene_text.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {
namespace {

/// Returns the rig's names, by glTF index, of the bones and their ancestors that the file names differently or not at
/// all.
std::map<int, std::string> changed_names(const Rig& rig) {
    std::map<int, std::string> names;
    const std::vector<AssetNode>& nodes = rig.tree().nodes;
    std::vector<bool> is_in_skeleton(nodes.size());
    for (const int bone : rig.bones()) {
        for (int node = bone; node >= 0 && !is_in_skeleton[node]; node = nodes[node].parent)
            is_in_skeleton[node] = true;
    }
    for (int node = 0; node < std::ssize(nodes); ++node) {
        if (is_in_skeleton[node] && nodes[node].name != rig.name(node)) names[nodes[node].in_file] = rig.name(node);
    }
    return names;
}

class GodotHitboxes {
public:
    explicit GodotHitboxes(const ExportScene& scene)
        : character_(*scene.character),
          rig_(*character_.rig),
          node_(scene.nodes.at(0)),
          root_(has_own_gltf(scene) ? "." : rig_glb_root) {}

    std::string resources, nodes;

    void add(const Part& part, const std::string& name, std::size_t index) {
        const auto [type, properties] = godot_shape(part.shape);
        const std::string id = default_part_name(part.shape, index);
        resources += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, id, properties);

        // A raycast reports the body, so the body gets the part's name.
        const std::string parent = part.bone.empty() ? "." : parent_for(rig_.find_bone(part.bone).value());
        const bool is_solid = node_.body.type == BodyType::fixed;
        const std::string body = open(name, is_solid ? "AnimatableBody3D" : "Area3D", parent);
        nodes += godot_transform(character_.place(part));
        if (node_.layer) nodes += fmt::format("collision_layer = {}\n", 1U << *node_.layer);
        // A hitbox only needs to be detected. Monitoring others would cost time in every step.
        nodes += is_solid ? "sync_to_physics = false\n" : "collision_mask = 0\nmonitoring = false\n";
        open("shape", "CollisionShape3D", body);
        nodes += fmt::format("shape = SubResource(\"{}\")\n", id);
    }

private:
    /// Starts a node, and returns its path.
    std::string open(const std::string& name, const char* type, const std::string& parent) {
        nodes +=
            fmt::format("\n[node name={} type=\"{}\" parent={}]\n", godot_string(name), type, godot_string(parent));
        return tscn_child_path(parent, name);
    }

    [[nodiscard]] bool is_bone(int node) const { return std::ranges::binary_search(rig_.bones(), node); }

    /// Returns the path of a node that is neither a bone nor a descendant of one.
    [[nodiscard]] std::string path_of(int node) const {
        if (node < 0) return root_;
        return tscn_child_path(path_of(rig_.tree().nodes[node].parent),
                               plain_name(rig_.name(node), not_in_godot_names));
    }

    /// Returns the path of a Godot node that moves with a node of the rig, and adds it if needed.
    std::string parent_for(int node) {
        if (!is_bone(node) && rig_.bone_above(node) < 0) return path_of(node);
        if (!is_bone(node)) return mesh_parent_for(node);
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        int top = node;
        while (rig_.bone_above(top) >= 0) top = rig_.bone_above(top);
        // The importer uses the bone's plain name for its own attachments, such as a weapon's.
        const std::string name = names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes");
        path = open(name, "BoneAttachment3D", tscn_child_path(path_of(rig_.tree().nodes[top].parent), "Skeleton3D"));
        nodes += fmt::format("bone_name = {}\n", godot_string(plain_name(rig_.name(node), ":/")));
        return path;
    }

    /// Handles a descendant of a bone that is not a bone itself, by adding a node at the same place on that bone.
    std::string mesh_parent_for(int node) {
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        const int bone = rig_.bone_above(node);
        const std::string attachment = parent_for(bone);
        path = open(names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes"), "Node3D", attachment);
        nodes += godot_transform(Transform::from(rig_.rest()[bone].inverse() * rig_.rest()[node]));
        return path;
    }

    const ExportCharacter& character_;
    const Rig& rig_;
    const ExportNode& node_;
    /// The path of the parent of the rig's top nodes.
    std::string root_;
    std::map<int, std::string> attachments_;
    UniqueNames names_;
};

}  // namespace

Result<std::string> write_godot_character(const ExportScene& scene, Exported& exported) {
    assert(scene.character);
    // Godot finds a bone by its name. If the file's names are missing or repeated, it gets a copy with the rig's.
    const bool is_gltf = has_own_gltf(scene);
    const auto new_names = is_gltf ? changed_names(*scene.character->rig) : std::map<int, std::string>();
    std::string model = is_gltf && new_names.empty() ? godot_reference(scene.model_file, scene.path) : "";
    if (model.empty()) {
        HITLAB_TRY(copy, character_glb(scene, new_names));
        model = SideFiles(scene, exported).add("model", ".glb", std::move(copy));
    }
    GodotHitboxes hitboxes(scene);
    const ExportCollider& collider = scene.colliders.at(0);
    const std::vector<std::string> names = part_names(collider, not_in_godot_names);
    for (std::size_t i = 0; i < names.size(); ++i) hitboxes.add(collider.parts[i], names[i], i);
    return fmt::format(
        "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path={} id=\"1\"]\n{}\n"
        "[node name={} instance=ExtResource(\"1\")]\n{}",
        godot_string(model), hitboxes.resources, godot_string(plain_name(scene.name, not_in_godot_names)),
        hitboxes.nodes);
}

}  // namespace hitlab::writers
