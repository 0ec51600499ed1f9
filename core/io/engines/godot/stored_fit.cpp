// Writes the sections of a MODEL.hitlab file, which assets/godot/addon stores and turns into nodes. It is in Godot's
// ConfigFile format. Each part is a numbered section with its shape's class and properties.

#include "core/asset/rig.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {

std::string godot_stored_fit(std::span<const GodotPiece> pieces, const std::optional<Bulk>& bulk,
                             const std::string& summary) {
    std::string text;
    std::size_t count = 0;
    for (const GodotPiece& piece : pieces) {
        const std::vector<Part>& parts = piece.collider->parts();
        const std::vector<std::string> names = part_names({"", parts}, not_in_godot_names);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const auto [type, properties] = godot_shape(parts[i].shape);
            text += fmt::format("\n[{}]\n\nname = {}\ntype = \"{}\"\n", count++, godot_string(names[i]), type);
            if (!piece.node.empty()) text += fmt::format("node = {}\n", godot_string(piece.node));
            if (const std::string& bone = parts[i].bone; !bone.empty()) {
                text += fmt::format("bone = {}\n",
                                    godot_string(piece.bone_names.contains(bone) ? piece.bone_names.at(bone) : bone));
                if (is_stretched_by_clips(*piece.rig, piece.rig->find_bone(bone).value()))
                    text += "is_stretched = true\n";
            }
            text += godot_transform(piece.rig ? ExportCharacter{piece.rig}.place(parts[i]) : pose_of(parts[i].shape)) +
                    properties + "\n";
        }
    }
    if (bulk) {
        text += fmt::format("\n[mass]\n\nvolume = {}\ncenter = Vector3({})\ninertia_of_one_kg = Vector3({})\n",
                            bulk->volume, listed(bulk->center), listed(godot_inertia(MassProperties::of(*bulk, 1))));
    }
    // A file without this last section was cut off.
    return text + fmt::format("\n[end]\n\nsummary = {}\n", godot_string(summary));
}

}  // namespace hitlab::writers
