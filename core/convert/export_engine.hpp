#pragma once

#include "core/convert/export.hpp"
#include "core/io/engines/export_scene.hpp"

// The steps that the export of a collider and that of a scene share.

namespace hitlab {

/// What an engine can take.
struct ExportEngine {
    enum class Meshes : std::uint8_t { never, if_static, always };

    const char* title;
    Exported (*write)(const ExportScene&);
    /// Where a mesh may be a part. Elsewhere it becomes hulls.
    Meshes meshes = Meshes::always;
    bool has_cylinders = true;
    /// 0 for any number.
    int max_hull_vertices = 0;
    /// Whether it can scale a box, a hull or a mesh unevenly.
    bool stretches = true;
    /// Whether a collider belongs to its mesh, and so must have the same scale.
    bool scales_as_one = false;
    /// A robot's simulator wants a mass for every body, and a volume in every mesh.
    bool is_for_robots = false;
    /// Whether it only shows the shapes, so that any will do.
    bool is_only_shown = false;
};

Result<> check_export_options(const ExportOptions& options);

/// From our frame to the output's.
Conversion output_frame(const ExportFormat& format, const ExportOptions& options);

/// Converts what the engine cannot take, works out the masses, and writes. None of `inputs` is replaced.
Result<Exported> write_for_engine(ExportScene scene, const ExportEngine& engine, std::span<const Path> inputs,
                                  Progress* progress = nullptr);

/// Adds the script, if the format is Unity's.
void add_importer(Exported& exported, const ExportEngine& engine);

/// For a collider with bones, whose parts `frame` takes into the output's frame. `options.rig` must have its bones.
Result<ExportCharacter> export_character(const ExportFormat& format, const Path& path, const ExportOptions& options,
                                         const Affine& frame);

/// How a Godot scene at `output` can refer to a model's file. Empty if Godot would not find it or could not read it.
std::string godot_reference(const Path& model_file, const Path& output);
/// What a URDF in `folder` writes before the name of a file beside it.
std::string ros_folder_uri(const Path& folder);
/// Whether a file is there that no export of ours wrote.
bool is_somebody_elses(const Path& path);

}  // namespace hitlab
