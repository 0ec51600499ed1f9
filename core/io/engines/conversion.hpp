#pragma once

#include "core/io/engines/export_scene.hpp"

// The steps between a collider, a scene or a robot and the writer of a format.

namespace hitlab::writers {

Result<> check_export_options(const ExportOptions& options);

/// Returns the conversion from our unit and axes to the output's.
Conversion output_frame(const ExportFormat& format, const ExportOptions& options);
/// Returns the name of the exported body or scene.
std::string output_name(const Path& path, const ExportOptions& options);

/// Lists the formats for which `column` is true, as in "a, b or c".
std::string formats_with(bool ExportFormat::*column, std::string_view ExportFormat::*label, const char* conjunction);

/// Converts what the engine does not support, computes the masses, and calls the format's writer. No file of the result
/// replaces one of `inputs`.
Result<Exported> convert_and_write(ExportScene scene, const ExportFormat& format, const ExportOptions& options,
                                   std::span<const Path> inputs, Progress* progress = nullptr);

/// Fixes the degenerate shapes that engines reject. A capsule of zero length becomes a sphere. A flat solid gets a
/// thousandth of its size as its thickness, with a note, and so does a flat mesh if `meshes_too` is set.
std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes);

/// Converts the scene's colliders to the shapes that the format's engine supports on their bodies.
Result<> convert_colliders(ExportScene& scene, const ExportFormat& format, std::vector<std::string>& notes,
                           Progress* progress);

}  // namespace hitlab::writers
