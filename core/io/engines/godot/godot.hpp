#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<std::string> write_godot(const ExportScene& scene, Exported& exported);
/// Writes a scene that has a character. write_godot() calls it.
Result<std::string> write_godot_character(const ExportScene& scene, Exported& exported);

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
