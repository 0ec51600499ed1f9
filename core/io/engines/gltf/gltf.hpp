#pragma once

#include <map>

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

inline constexpr std::array gltf_physics_extensions{"KHR_implicit_shapes", "KHR_physics_rigid_bodies",
                                                    "OMI_physics_shape", "OMI_physics_body"};

Result<std::string> write_gltf(const ExportScene& scene, Exported& exported);

/// Returns the character's glTF with the hitboxes attached to its bones. `parts` is the glTF of the collider alone.
Result<std::string> gltf_with_hitboxes(const ExportScene& scene, std::string_view parts);

/// Whether the character's model was read from a glTF file. If so, that file is reused, and if not, one is made.
bool has_own_gltf(const ExportScene& scene);
/// Returns the character as a GLB with its buffers and images embedded. In its own glTF, the nodes whose indices are in
/// `names` are renamed, and everything else is kept. `joints` are nodes of the rig, which get a skin of their own.
Result<std::string> character_glb(const ExportScene& scene, const std::map<int, std::string>& names = {},
                                  std::span<const int> joints = {});

/// The name of the node that rig_glb() adds above all others, to apply the file's unit and axes.
inline constexpr const char* rig_glb_root = "character";
/// Converts a character to a GLB, with its skins, morph targets and clips. The nodes keep their indices, and get the
/// rig's names.
std::string rig_glb(const Rig& rig);

/// Returns a base64 data URI.
std::string data_uri(std::string_view type, std::string_view bytes);
/// Packs the two chunks into a GLB container. `binary` may be empty.
std::string glb_bytes(std::string json, std::string_view binary);

}  // namespace hitlab::writers
