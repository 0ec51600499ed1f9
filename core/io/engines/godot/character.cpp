// Writes a scene that inherits the imported character, and attaches hitboxes to its skeleton. Godot turns a glTF's
// joints into a Skeleton3D, which takes their place below the nodes that are not joints.

#include <set>

#include "core/asset/rig.hpp"
#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/model_import.hpp"
#include "core/io/engines/godot/ragdoll.hpp"
#include "core/io/engines/godot/scene_text.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/models/godot/project.hpp"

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

/// A ragdoll needs a skeleton. Returns the nodes that must become joints for that: none if its bodies are on joints,
/// and else theirs, up to the one that they all hang from.
std::vector<int> missing_joints(const ExportCharacter& character) {
    const AssetTree& tree = character.rig->tree();
    std::vector<int> nodes = character.ragdoll ? character.ragdoll->nodes() : std::vector<int>();
    std::ranges::sort(nodes);
    if (std::ranges::includes(tree.bones(), nodes)) return {};
    std::set<int> joints, open(nodes.begin(), nodes.end());
    for (; open.size() > 1; open.erase(*open.rbegin())) {
        joints.insert(*open.rbegin());
        open.insert(tree.nodes[*open.rbegin()].parent);
    }
    if (*open.begin() >= 0) joints.insert(*open.begin());
    return {joints.begin(), joints.end()};
}

class GodotHitboxes {
public:
    /// `scale` is that of the bones in Godot. `retargeted` is empty unless they differ from the file's in more than
    /// that.
    GodotHitboxes(const ExportScene& scene, double scale, std::map<int, ImportedBone> retargeted)
        : character_(*scene.character),
          rig_(*character_.rig),
          node_(scene.nodes.at(0)),
          root_(has_own_gltf(scene) ? "." : rig_glb_root),
          scale_(scale),
          retargeted_(std::move(retargeted)),
          is_joint_(rig_.rest().size()) {
        for (const std::vector<int>& joints : {rig_.tree().bones(), missing_joints(character_)}) {
            for (const int joint : joints) is_joint_[joint] = true;
        }
    }

    std::string resources, nodes;

    Result<> add(const Part& given, const std::string& name, std::size_t index) {
        const Part part = given.with_shape(transformed(given.shape, {Mat3(scale_)}));
        const int node = part.bone.empty() ? -1 : rig_.find_bone(part.bone).value();
        const int bone = node < 0 || is_joint_[node] ? node : joint_above(node);
        Transform place = character_.place(given);
        place.position *= scale_;
        std::string parent = ".";
        if (!retargeted_.empty() && bone >= 0) {
            HITLAB_CHECK(check_retargeted(bone));
            const ImportedBone imported = imported_bone(bone);
            parent = attachment_for(bone, imported.skeleton, imported.name);
            place = ExportCharacter::place(part, imported.from_rest);
        } else if (node >= 0) {
            parent = parent_for(node);
        }

        // A raycast reports the body, so the body gets the part's name.
        const bool is_solid = node_.body.type == BodyType::fixed;
        const std::string body = open(name, is_solid ? "AnimatableBody3D" : "Area3D", parent);
        nodes += godot_transform(place);
        if (node_.layer) nodes += fmt::format("collision_layer = {}\n", 1U << *node_.layer);
        // A hitbox only needs to be detected. Monitoring others would cost time in every step.
        nodes += is_solid ? "sync_to_physics = false\n" : "collision_mask = 0\nmonitoring = false\n";
        if (!part.zone.empty()) nodes += fmt::format("metadata/zone = {}\n", godot_string(part.zone));
        add_shape(part, "shape", index, body);
        const bool is_stretched = is_stretched_by_clips(rig_, node);
        if (is_solid || is_stretched) add_script("hitbox");
        if (is_stretched) nodes += "is_stretched = true\n";
        return {};
    }

    Result<> add_ragdoll(const ExportCollider& collider, std::span<const std::string> names) {
        const Ragdoll& ragdoll = *character_.ragdoll;
        for (const int node : ragdoll.nodes()) HITLAB_CHECK(check_retargeted(node));
        const std::string simulator =
            open("Ragdoll", "PhysicalBoneSimulator3D", imported_bone(ragdoll.bodies[0].node).skeleton);
        add_script("ragdoll");
        const std::vector<GodotRagdollBody> bodies =
            godot_ragdoll_bodies(ragdoll, rig_, collider.parts, Affine{Mat3(scale_)} * character_.frame,
                                 [&](int node) { return imported_bone(node); });
        for (int body = 0; body < std::ssize(bodies); ++body) {
            const std::string path = open(bodies[body].name, "PhysicalBone3D", simulator);
            if (node_.layer)
                nodes += fmt::format("collision_layer = {0}\ncollision_mask = {1}\n", 1U << *node_.layer,
                                     1U << *node_.layer | 1U);
            nodes += bodies[body].properties;
            for (std::size_t i = 0; i < names.size(); ++i) {
                if (ragdoll.body_of_node[rig_.find_bone(collider.parts[i].bone).value()] != body) continue;
                const Part part = collider.parts[i].with_shape(transformed(collider.parts[i].shape, {Mat3(scale_)}));
                add_shape(part, names[i], i, path);
                nodes += godot_transform(ExportCharacter::place(part, bodies[body].from_parts));
            }
        }
        return {};
    }

private:
    void add_shape(const Part& part, const std::string& name, std::size_t index, const std::string& body) {
        const auto [type, properties] = godot_shape(part.shape);
        const std::string id = default_part_name(part.shape, index);
        resources += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, id, properties);
        open(name, "CollisionShape3D", body);
        nodes += fmt::format("shape = SubResource(\"{}\")\n", id);
    }

    [[nodiscard]] Result<> check_retargeted(int joint) const {
        if (retargeted_.empty() || retargeted_.contains(joint)) return {};
        return fail("the retargeted skeleton has no place for the bone {}", rig_.name(joint));
    }

    /// Its `from_rest` takes parts that have been scaled as the bones are.
    [[nodiscard]] ImportedBone imported_bone(int joint) const {
        const Affine to_rig = (Affine{Mat3(scale_)} * character_.frame).inverse();
        if (const auto found = retargeted_.find(joint); found != retargeted_.end())
            return {found->second.skeleton, found->second.name, found->second.from_rest * to_rig};
        int top = joint;
        while (joint_above(top) >= 0) top = joint_above(top);
        return {tscn_child_path(path_of(rig_.tree().nodes[top].parent), "Skeleton3D"),
                plain_name(rig_.name(joint), ":/"), Affine{Mat3(scale_)} * rig_.rest()[joint].inverse() * to_rig};
    }

    /// Starts a node, and returns its path.
    std::string open(const std::string& name, const char* type, const std::string& parent) {
        nodes +=
            fmt::format("\n[node name={} type=\"{}\" parent={}]\n", godot_string(name), type, godot_string(parent));
        return tscn_child_path(parent, name);
    }

    /// The scene holds the add-on's script, and so works without the add-on.
    void add_script(std::string_view name) {
        if (!std::exchange(has_script_, true))
            resources += fmt::format("\n[sub_resource type=\"GDScript\" id=\"{}\"]\nscript/source = {}\n", name,
                                     godot_string(std::string(godot_asset(fmt::format("addon/{}.gd", name)))));
        nodes += fmt::format("script = SubResource(\"{}\")\n", name);
    }

    /// Returns a node's nearest ancestor that is a bone of Godot's skeleton, or -1.
    [[nodiscard]] int joint_above(int node) const {
        do {
            node = rig_.tree().nodes[node].parent;
        } while (node >= 0 && !is_joint_[node]);
        return node;
    }

    /// Returns the path of a node that is neither a bone nor a descendant of one.
    [[nodiscard]] std::string path_of(int node) const {
        if (node < 0) return root_;
        return tscn_child_path(path_of(rig_.tree().nodes[node].parent),
                               plain_name(rig_.name(node), not_in_godot_names));
    }

    /// Returns the path of a Godot node that moves with a node of the rig, and adds it if needed.
    std::string parent_for(int node) {
        if (!is_joint_[node]) return joint_above(node) < 0 ? path_of(node) : mesh_parent_for(node);
        const ImportedBone bone = imported_bone(node);
        return attachment_for(node, bone.skeleton, bone.name);
    }

    std::string attachment_for(int node, const std::string& skeleton, const std::string& bone) {
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        // The importer uses the bone's plain name for its own attachments, such as a weapon's.
        path = open(names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes"), "BoneAttachment3D",
                    skeleton);
        nodes += fmt::format("bone_name = {}\n", godot_string(bone));
        return path;
    }

    /// Handles a descendant of a bone that is not a bone itself, by adding a node at the same place on that bone.
    std::string mesh_parent_for(int node) {
        std::string& path = attachments_[node];
        if (!path.empty()) return path;
        const int bone = joint_above(node);
        const std::string attachment = parent_for(bone);
        path = open(names_.take(plain_name(rig_.name(node), not_in_godot_names) + "_hitboxes"), "Node3D", attachment);
        Transform place = Transform::from(rig_.rest()[bone].inverse() * rig_.rest()[node]);
        place.position *= scale_;
        nodes += godot_transform(place);
        return path;
    }

    const ExportCharacter& character_;
    const Rig& rig_;
    const ExportNode& node_;
    /// The path of the parent of the rig's top nodes.
    std::string root_;
    double scale_;
    std::map<int, ImportedBone> retargeted_;
    std::vector<bool> is_joint_;
    bool has_script_ = false;
    std::map<int, std::string> attachments_;
    UniqueNames names_;
};

}  // namespace

bool is_stretched_by_clips(const Rig& rig, int node) {
    // Jolt complains of twice this.
    constexpr float tolerance = 0.005F;
    const auto stretches = [&](const Channel& channel) {
        if (channel.node != node || channel.property != Channel::Property::scale) return false;
        const std::size_t stride = channel.interpolation == Channel::Interpolation::cubic ? 9 : 3;
        for (std::size_t at = stride == 9 ? 3 : 0; at + 2 < channel.values.size(); at += stride) {
            const auto [low, high] = std::minmax({channel.values[at], channel.values[at + 1], channel.values[at + 2]});
            if (high - low > tolerance * std::abs(high)) return true;
        }
        return false;
    };
    for (; node >= 0; node = rig.tree().nodes[node].parent) {
        for (const Clip& clip : rig.tree().clips) {
            if (std::ranges::any_of(clip.channels, stretches)) return true;
        }
    }
    return false;
}

Result<std::string> write_godot_character(const ExportScene& scene, Exported& exported) {
    assert(scene.character);
    const Rig& rig = *scene.character->rig;
    const GodotImport import = GodotImport::of(scene.model_file);
    // Godot finds a bone by its name. If the file's names are missing or repeated, it gets a copy with the rig's.
    const bool is_gltf = has_own_gltf(scene);
    const auto new_names = is_gltf ? changed_names(rig) : std::map<int, std::string>();
    const std::vector<int> new_joints = missing_joints(*scene.character);
    if (!new_joints.empty())
        exported.notes.emplace_back(
            "a ragdoll needs a skeleton, so Godot gets a copy of the model whose moving nodes are bones");
    std::string model = (is_gltf && new_names.empty() && new_joints.empty()) || import.is_retargeted
                            ? godot_reference(scene.model_file, scene.path)
                            : "";
    HITLAB_TRY(retargeted, (import.is_retargeted && !model.empty() ? retargeted_bones(rig, scene.model_file)
                                                                   : std::map<int, ImportedBone>()));
    if (import.is_retargeted && !model.empty() && retargeted.empty())
        return fail("{}: the skeleton that Godot has retargeted does not match the file's",
                    path_text(scene.model_file));
    const double scale = import.frame.linear[0][0];
    std::string root_properties;
    const bool scales_bones = !model.empty() && import.is_scale_applied;
    if (model.empty()) {
        HITLAB_TRY(copy, character_glb(scene, new_names, new_joints));
        model = SideFiles(scene, exported).add("model", ".glb", std::move(copy));
        if (scale != 1) root_properties = godot_transform({.scale = Vec3(scale)});
    }
    GodotHitboxes hitboxes(scene, scales_bones ? scale : 1, std::move(retargeted));
    const ExportCollider& collider = scene.colliders.at(0);
    const std::vector<std::string> names = part_names(collider, not_in_godot_names);
    if (scene.character->ragdoll) HITLAB_CHECK(hitboxes.add_ragdoll(collider, names));
    for (std::size_t i = 0; i < names.size() && !scene.character->ragdoll; ++i)
        HITLAB_CHECK(hitboxes.add(collider.parts[i], names[i], i));
    return fmt::format(
        "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path={} id=\"1\"]\n{}\n"
        "[node name={} instance=ExtResource(\"1\")]\n{}{}",
        godot_string(model), hitboxes.resources, godot_string(plain_name(scene.name, not_in_godot_names)),
        root_properties, hitboxes.nodes);
}

}  // namespace hitlab::writers
