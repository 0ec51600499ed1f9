#pragma once

#include "core/io/engines/export_scene.hpp"
#include "core/io/engines/xml.hpp"

namespace hitlab::writers {

Result<std::string> write_mjcf(const ExportScene& scene, Exported& exported);

// The writers of a collider and of a robot share these.

/// Returns "w x y z".
std::string mjcf_quaternion(const Quat& q);
/// Gives a <geom> the type, pose and size of a part. A hull or a mesh is added to `assets`, as `asset_name`.
void set_mjcf_geometry(pugi::xml_node geom, const Shape& part, const std::string& asset_name, pugi::xml_node assets);
/// Appends an <inertial> with the principal axes and moments.
void add_mjcf_inertial(pugi::xml_node body, const MassProperties& mass);
/// Removes the sections of the root that are empty, and returns the file's text.
std::string mjcf_file(pugi::xml_document& document);

}  // namespace hitlab::writers
