// The character that hitboxes are exported onto.

#include "core/convert/export_engine.hpp"
#include "core/io/engines/gltf_container.hpp"

namespace hitlab {
namespace {

/// The rig's names for those of a glTF's nodes that have another in the file, or none.
std::map<int, std::string> changed_names(const Rig& rig) {
    std::map<int, std::string> names;
    const std::vector<AssetNode>& nodes = rig.tree().nodes;
    std::vector<bool> bears_a_bone(nodes.size());
    for (const int bone : rig.bones()) {
        for (int node = bone; node >= 0 && !bears_a_bone[node]; node = nodes[node].parent) bears_a_bone[node] = true;
    }
    for (int node = 0; node < std::ssize(nodes); ++node) {
        if (bears_a_bone[node] && nodes[node].name != rig.name(node)) names[nodes[node].in_file] = rig.name(node);
    }
    return names;
}

}  // namespace

Result<ExportCharacter> export_character(const ExportFormat& format, const Path& path, const ExportOptions& options,
                                         const Affine& frame) {
    const Rig& rig = *options.rig;
    ExportCharacter character{&rig, frame};
    if (format.name == "unity") return character;

    const std::vector<AssetNode>& nodes = rig.tree().nodes;
    const bool is_gltf = !options.model_file.empty() && nodes.at(0).in_file >= 0;
    for (const AssetNode& node : nodes)
        character.gltf_nodes.push_back(is_gltf ? node.in_file : static_cast<int>(character.gltf_nodes.size()));
    if (!is_gltf) {
        character.gltf = writers::rig_glb(rig);
        character.gltf_top = writers::rig_glb_top;
        return character;
    }
    // Godot finds a bone by its name. Where the file's will not do, it gets a copy with ours.
    const bool is_for_godot = format.name == "godot";
    const std::map<int, std::string> names = is_for_godot ? changed_names(rig) : std::map<int, std::string>();
    if (is_for_godot && names.empty()) character.reference = godot_reference(options.model_file, path);
    if (!character.reference.empty()) return character;

    HITLAB_TRY(bytes, read_bytes(options.model_file));
    const Result<std::string> packed = writers::packed_glb(bytes, options.model_file.parent_path(), names);
    if (!packed) return fail_in(options.model_file.string(), packed.error());
    character.gltf = *packed;
    return character;
}

}  // namespace hitlab
