#pragma once

#include "core/io/engines/common.hpp"
#include "core/scene/scene.hpp"

// The way out: a collider, or a whole scene, made into what an engine can take. See docs/export.md.

namespace hitlab {

struct ExportOptions {
    /// The model that the collider belongs to, if it is known.
    const Model* model = nullptr;
    /// Of the body or the node; empty for the output's stem.
    std::string name;
    /// Multiplies every length.
    double scale = 1;
    /// The axis of the output that our Y becomes, if not the format's own.
    std::optional<UpAxis> up;
    /// For Unity: also write the editor script that reads the file.
    bool with_importer = false;
    BodyDef body;
    /// The collision layer, from 0.
    std::optional<int> layer;
    /// Where `model` was read from, if that is known. The export may refer to it, and never replaces it.
    Path model_file;
    /// For MJCF: also a geom that only shows the model. MuJoCo's rays meet it too, unless they leave out its group.
    bool with_visual = false;
    /// That of `model`, if it has one. Parts that have a bone then go onto it.
    const Rig* rig = nullptr;
};

struct ExportCharacter;

/// What an exporter is given. The shapes and the model are already in the output's frame.
struct ExportJob {
    std::vector<Part> parts;
    std::optional<Model> model;
    std::string name;
    Path path;
    bool with_importer = false;
    /// Its density is for the output's unit of length.
    BodyDef body;
    /// The collision layer, from 0.
    std::optional<int> layer;
    Path model_file;
    /// Whether that frame is the one that the model's file has.
    bool is_in_file_frame = false;
    bool with_visual = false;
    /// Null unless the parts are to go onto its bones.
    const ExportCharacter* character = nullptr;
};

struct ExportEngine;

struct ExportFormat {
    std::string_view name;
    std::string_view title;
    std::string_view extension;
    UpAxis up;
    /// Whether the engine reads the model's own file, and so knows nothing of a unit or an up axis that was set here.
    bool follows_model_file;
    Result<Exported> (*write)(const ExportJob&);
    /// Whether the engine has a shape for them. Elsewhere a cylinder is written as a hull.
    bool has_cylinders = false;
    /// Null unless it takes scenes.
    const ExportEngine* scene_engine = nullptr;
    /// Whether parts can go onto bones. Elsewhere they are written as they lie at rest.
    bool takes_bones = false;

    [[nodiscard]] bool takes_scenes() const { return scene_engine != nullptr; }
};

std::span<const ExportFormat> export_formats();
std::vector<std::string_view> export_format_names();

/// Writes all of its files or none, and returns the notes.
Result<std::vector<std::string>> export_collider(const Collider& collider, const ExportFormat& format, const Path& path,
                                                 const ExportOptions& options = {});

/// The same for the given objects and all below them, or for every object if none is given. Hidden ones are left out.
/// Objects that share a model or a collider share it in the engine. An object is static unless it is set to move; what
/// `options.body` sets holds for all. `options.model` is not used.
Result<std::vector<std::string>> export_scene(const Scene& scene, std::span<const ObjectId> objects,
                                              const ExportFormat& format, const Path& path,
                                              const ExportOptions& options = {}, Progress* progress = nullptr);

// The same in two steps. The first changes no file, and gives the same bytes for the same input.

Result<Exported> prepare_export(const Collider& collider, const ExportFormat& format, const Path& path,
                                const ExportOptions& options = {});
Result<Exported> prepare_scene_export(const Scene& scene, std::span<const ObjectId> objects, const ExportFormat& format,
                                      const Path& path, const ExportOptions& options = {},
                                      Progress* progress = nullptr);
/// An importer script that differs from the new one is kept, as a .bak file and with a note.
Result<std::vector<std::string>> write_export(Exported exported);

/// Unity's editor script, for an export into `folder`. A project compiles only one copy, so its path is that of the
/// one that the project has already, if it has one.
OutputFile unity_importer_for(const Path& folder);

}  // namespace hitlab
