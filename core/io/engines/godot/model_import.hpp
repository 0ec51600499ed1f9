#pragma once

#include "core/io/engines/export_scene.hpp"

// What Godot makes of a model's file, by the .import file beside it.

namespace hitlab::writers {

struct GodotImport {
    /// From the file's coordinates to those of an instance in Godot.
    Affine frame;
    /// Whether the scale is in the meshes and bones, and not on the root node.
    bool is_scale_applied = true;
    /// Whether the result is an ArrayMesh, and not a scene.
    bool is_bare_mesh = false;
    /// False if Godot does not import the file as a model, or gives it a body.
    bool is_plain_model = true;
    /// Whether a BoneMap renames its bones and changes their axes.
    bool is_retargeted = false;
    /// Whether it makes a bone of every node below a bone, as Godot did for a glTF before 4.5.
    bool has_old_naming = false;

    /// Returns Godot's defaults if there is no .import file.
    static GodotImport of(const Path& model_file);
};

/// A bone as Godot has imported it.
struct ImportedBone {
    std::string skeleton;  ///< The path of its Skeleton3D.
    std::string name;
    /// From the rig's rest pose into the bone's space.
    Affine from_rest;
};

/// Asks Godot for the skin's bones of a retargeted model, by their nodes in the rig.
Result<std::map<int, ImportedBone>> retargeted_bones(const Rig& rig, const Path& model_file);

}  // namespace hitlab::writers
