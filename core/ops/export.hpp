#pragma once

#include "core/convert/export.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/ops/job.hpp"

namespace hitlab::ops {

/// What a collider is written as: --to, and the options that go with it.
struct ExportSettings {
    /// Null for a collider file.
    const ExportFormat* format = nullptr;
    /// The model, its file and its rig are filled in by prepare().
    ExportOptions options;

    /// Returns --to.
    Options::Option& declare(Options& table);
    /// Checks the options against each other.
    [[nodiscard]] Result<> check() const;
    /// Refuses an output whose extension is not the format's. A name without one, such as a device's, is accepted.
    [[nodiscard]] Result<> check_extension(const Path& output) const;
    /// Takes from `stored` each option that `table` was not given.
    void inherit(const ExportOptions& stored, const Options& table);
    /// Returns the options that differ from the defaults, as a command spells them. --to is not among them.
    [[nodiscard]] std::vector<std::string> spelled() const;
    /// Returns the files for a collider, without writing them. `asset` is its model, and may be null.
    [[nodiscard]] Result<Exported> prepare(const Collider& collider, const AssetPtr& asset, const Path& output) const;
};

/// Returns the format that a file's extension stands for. Returns null for a collider file, and for any other file.
const ExportFormat* format_for(const Path& output);

/// Fails if a collider file, read from `path`, was made for other triangles than `model` has.
Result<> check_model_is_unchanged(const ColliderFile& file, const Path& path, const Asset& model);

/// Writes a collider or a scene for an engine.
struct ExportRequest {
    /// A collider or a scene. It is read unless one of the next two is set.
    Path input;
    ColliderPtr collider;
    std::shared_ptr<const Scene> scene;
    LoadOptions load{.textures = Textures::on_demand};
    /// For a collider: the model that it belongs to, if that is known.
    ModelInput model;
    /// For a scene: the objects to write with all below them, by id or as a list of names. Without any, all are
    /// written.
    std::vector<ObjectId> objects;
    std::optional<std::string> only;

    Path output;
    /// For a collider: the node of the Godot scene `output` that gets it, in its own space. The rest of that file
    /// stays.
    std::optional<std::string> node;
    ExportSettings to;
    /// Further files that the output must not replace.
    std::vector<Path> in_use;
    /// Whether to export a collider file even if it was made for another model.
    bool is_forced = false;

    void declare(Options& table);
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] bool is_of_a_scene() const;
};

struct ExportReport : Report {
    /// What was written. The last file is the one that was asked for.
    std::vector<Path> files;
};

Result<ExportReport> run(const ExportRequest& request, Progress* progress = nullptr);

}  // namespace hitlab::ops
