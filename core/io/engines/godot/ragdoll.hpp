#pragma once

#include "core/io/engines/export_scene.hpp"
#include "core/io/engines/godot/model_import.hpp"

namespace hitlab::writers {

/// A ragdoll's body as a PhysicalBone3D, for a scene or for the add-on.
struct GodotRagdollBody {
    std::string name;
    /// Lines of "key = value". assets/godot/addon/ragdoll.gd reads the metadata among them.
    std::string properties;
    /// Transforms the parts into its space.
    Affine from_parts;
};

/// `bone_of` returns a node as Godot has it, with `from_rest` taking the parts into its space. `frame` takes the rig's
/// coordinates to those of the parts.
std::vector<GodotRagdollBody> godot_ragdoll_bodies(const Ragdoll& ragdoll, const Rig& rig, std::span<const Part> parts,
                                                   const Affine& frame,
                                                   const std::function<ImportedBone(int node)>& bone_of);

}  // namespace hitlab::writers
