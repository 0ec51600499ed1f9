// A scene that inherits the imported character, and adds to its skeleton. Godot makes a Skeleton3D of a glTF's joints,
// in their place below the nodes that are no joints.

#include "core/asset/rig.hpp"
#include "core/io/engines/godot_text.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {
namespace {

class GodotHitboxes {
public:
    explicit GodotHitboxes(const ExportScene& scene)
        : character_(*scene.character), rig_(*character_.rig), node_(scene.nodes.at(0)) {}

    std::string resources, nodes;

    void add(const Part& part, const std::string& name, std::size_t index) {
        const auto [type, properties] = godot_shape(part.shape);
        const std::string id = exporters::part_name(part.shape, index);
        resources += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, id, properties);

        // A hit reports the body, so that has the part's name.
        const std::string holder = part.bone.empty() ? "." : holder_for(rig_.find_bone(part.bone).value());
        const bool is_solid = node_.body.type == BodyType::fixed;
        const std::string body = open(name, is_solid ? "AnimatableBody3D" : "Area3D", holder);
        nodes += godot_transform(character_.place(part));
        if (node_.layer) nodes += fmt::format("collision_layer = {}\n", 1U << *node_.layer);
        // It is there to be found, and looking for others would cost time in every step.
        nodes += is_solid ? "sync_to_physics = false\n" : "collision_mask = 0\nmonitoring = false\n";
        open("shape", "CollisionShape3D", body);
        nodes += fmt::format("shape = SubResource(\"{}\")\n", id);
    }

private:
    static std::string below(const std::string& parent, const std::string& name) {
        return parent == "." ? name : parent + "/" + name;
    }

    /// Returns its path.
    std::string open(const std::string& name, const char* type, const std::string& parent) {
        nodes +=
            fmt::format("\n[node name={} type=\"{}\" parent={}]\n", godot_string(name), type, godot_string(parent));
        return below(parent, name);
    }

    [[nodiscard]] bool is_bone(int node) const { return std::ranges::binary_search(rig_.bones(), node); }

    /// Of a node that is no bone, and has none above it.
    [[nodiscard]] std::string path_of(int node) const {
        if (node < 0) return character_.gltf_top.empty() ? "." : character_.gltf_top;
        return below(path_of(rig_.tree().nodes[node].parent), plain_name(rig_.name(node), not_in_godot_names));
    }

    /// The path of a node that follows one of the rig's. It is added if it has to be.
    std::string holder_for(int node) {
        if (!is_bone(node) && rig_.bone_above(node) < 0) return path_of(node);
        if (!is_bone(node)) return mesh_holder_for(node);
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        int top = node;
        while (rig_.bone_above(top) >= 0) top = rig_.bone_above(top);
        // Not the bone's bare name, which the importer gives to its own attachment of a weapon.
        const std::string name = names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes");
        path = open(name, "BoneAttachment3D", below(path_of(rig_.tree().nodes[top].parent), "Skeleton3D"));
        nodes += fmt::format("bone_name = {}\n", godot_string(plain_name(rig_.name(node), ":/")));
        return path;
    }

    /// For a node that only hangs from a bone: one at the same place on that bone.
    std::string mesh_holder_for(int node) {
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        const int bone = rig_.bone_above(node);
        const std::string attachment = holder_for(bone);
        path = open(names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes"), "Node3D", attachment);
        nodes += godot_transform(Transform::from(rig_.rest()[bone].inverse() * rig_.rest()[node]));
        return path;
    }

    const ExportCharacter& character_;
    const Rig& rig_;
    const ExportNode& node_;
    std::map<int, std::string> attachments_;
    UniqueNames names_;
};

}  // namespace

Exported godot_character(const ExportScene& scene) {
    Exported exported;
    const ExportCharacter& character = *scene.character;
    const std::string model = character.reference.empty()
                                  ? SideFiles(scene, exported).add("model", ".glb", character.gltf)
                                  : character.reference;
    GodotHitboxes hitboxes(scene);
    const ExportCollider& collider = scene.colliders.at(0);
    const std::vector<std::string> names = part_names(collider, not_in_godot_names);
    for (std::size_t i = 0; i < names.size(); ++i) hitboxes.add(collider.parts[i], names[i], i);
    exported.files.push_back(
        {scene.path, fmt::format("[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path={} id=\"1\"]\n{}\n"
                                 "[node name={} instance=ExtResource(\"1\")]\n{}",
                                 godot_string(model), hitboxes.resources,
                                 godot_string(plain_name(scene.name, not_in_godot_names)), hitboxes.nodes)});
    return exported;
}

}  // namespace hitlab::writers
