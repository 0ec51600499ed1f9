// Writes the sections of a MODEL.hitlab file, which assets/godot/addon stores and turns into nodes. It is in Godot's
// ConfigFile format. Each part is a numbered section with its shape's class and properties. A ragdoll's bodies
// are the sections "body 0" and so on.

#include "core/asset/rig.hpp"
#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/ragdoll.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {

std::string godot_stored_fit(std::span<const GodotPiece> pieces, const std::optional<Bulk>& bulk,
                             const std::string& summary) {
    std::string text;
    std::size_t count = 0;
    for (const GodotPiece& piece : pieces) {
        const std::vector<Part>& parts = piece.collider->parts();
        const std::vector<std::string> names = part_names({"", parts}, not_in_godot_names);
        const auto godot_name = [&](const std::string& bone) {
            return piece.bone_names.contains(bone) ? piece.bone_names.at(bone) : bone;
        };
        const auto bone_of = [&](int node) {
            return ImportedBone{"", godot_name(piece.rig->name(node)), piece.rig->rest()[node].inverse()};
        };
        const std::vector<GodotRagdollBody> bodies =
            piece.ragdoll ? godot_ragdoll_bodies(*piece.ragdoll, *piece.rig, parts, {}, bone_of)
                          : std::vector<GodotRagdollBody>();
        for (std::size_t i = 0; i < bodies.size(); ++i)
            text += fmt::format("\n[body {}]\n\nname = {}\n{}", i, godot_string(bodies[i].name), bodies[i].properties);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const auto [type, properties] = godot_shape(parts[i].shape);
            text += fmt::format("\n[{}]\n\nname = {}\ntype = \"{}\"\n", count++, godot_string(names[i]), type);
            if (!piece.node.empty()) text += fmt::format("node = {}\n", godot_string(piece.node));
            Transform place = piece.rig ? ExportCharacter{piece.rig}.place(parts[i]) : pose_of(parts[i].shape);
            const int node = parts[i].bone.empty() ? -1 : piece.rig->find_bone(parts[i].bone).value();
            if (piece.ragdoll) {
                const int body = piece.ragdoll->body_of_node[node];
                text += fmt::format("body = {}\n", godot_string(bodies[body].name));
                place = ExportCharacter::place(parts[i], bodies[body].from_parts);
            } else if (node >= 0) {
                text += fmt::format("bone = {}\n", godot_string(godot_name(parts[i].bone)));
                if (!parts[i].zone.empty()) text += fmt::format("zone = {}\n", godot_string(parts[i].zone));
                if (is_stretched_by_clips(*piece.rig, node)) text += "is_stretched = true\n";
            }
            text += godot_transform(place) + properties + "\n";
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
