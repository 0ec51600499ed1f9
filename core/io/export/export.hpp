#pragma once

#include "core/collider/collider.hpp"
#include "core/io/files.hpp"
#include "core/scene/asset.hpp"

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
};

/// What an exporter is given. The shapes and the model are already in the output's frame.
struct ExportJob {
    std::vector<Shape> parts;
    std::optional<Model> model;
    std::string name;
    Path path;
    bool with_importer = false;
};

struct Exported {
    /// The last is the one that was asked for. Those before it go with it.
    std::vector<OutputFile> files;
    /// What had to be converted, or what the engine will treat differently.
    std::vector<std::string> notes;
};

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
};

std::span<const ExportFormat> export_formats();
std::vector<std::string_view> export_format_names();

/// Writes all of its files or none, and returns the notes.
Result<std::vector<std::string>> export_collider(const Collider& collider, const ExportFormat& format, const Path& path,
                                                 const ExportOptions& options = {});

/// The files of assets/unity, embedded at build time.
std::string_view unity_asset(std::string_view name);

}  // namespace hitlab
