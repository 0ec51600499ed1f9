#pragma once

#include <map>

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<std::string> write_godot(const ExportScene& scene, Exported& exported);
/// Writes a scene that has a character. write_godot() calls it.
Result<std::string> write_godot_character(const ExportScene& scene, Exported& exported);

/// Returns a scene's text with the marks by which merge_godot_scene() knows what hitlab wrote.
std::string with_godot_marks(std::string_view text);

struct MergedScene {
    std::string text;
    /// The nodes that are no longer exported, and stay empty for the sake of what the user added to them.
    std::vector<std::string> emptied;
    /// The nodes that the user gave another parent, and that did not get their new transform.
    std::vector<std::string> moved;
    /// Says why something of the user's may have been replaced. It is empty if nothing was.
    std::string doubt;
};

/// Returns `older` with what hitlab wrote in it replaced by `fresh`, a marked export to `path`, and every other byte as
/// it is. The error says why the two cannot be merged.
Result<MergedScene> merge_godot_scene(std::string_view older, const std::string& fresh, const Path& path);

/// A collider for the add-on.
struct GodotPiece {
    ColliderPtr collider;
    /// The path of the node that gets it, or empty for the whole model.
    std::string node;
    /// For hitboxes: their rig, and the names that Godot has for its nodes.
    const Rig* rig = nullptr;
    std::map<std::string, std::string> bone_names;
    /// Null unless the hitboxes make one.
    std::shared_ptr<const Ragdoll> ragdoll;
};

/// Returns what the add-on stores beside a model. `summary` is for Godot's log.
std::string godot_stored_fit(std::span<const GodotPiece> pieces, const std::optional<Bulk>& bulk,
                             const std::string& summary);

/// Whether a clip scales a node or an ancestor unevenly, which Godot's physics engines cannot follow.
bool is_stretched_by_clips(const Rig& rig, int node);
/// Godot takes only a diagonal inertia tensor. The nearest one has the moments about the body's own axes.
inline Vec3 godot_inertia(const MassProperties& mass) {
    return {mass.inertia[0][0], mass.inertia[1][1], mass.inertia[2][2]};
}

inline constexpr std::string_view not_in_godot_names = ".:@/\"%";

// These return values in the syntax of a .tscn file.

/// Returns "1, 2, 3".
std::string listed(const Vec3& v);
std::string godot_string(const std::string& text);
/// Returns the whole line that sets a node's transform.
std::string godot_transform(const Transform& transform);
/// Returns the class of a shape resource, and its properties.
std::pair<std::string, std::string> godot_shape(const Shape& part);
/// Returns the path by which a scene at `output` can refer to a model's file. It is empty if Godot would not find the
/// file or could not read it.
std::string godot_reference(const Path& model_file, const Path& output);

}  // namespace hitlab::writers
