#pragma once

#include <span>

#include "core/asset/body.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/files.hpp"
#include "core/query/world.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

class Progress;
class Scene;
struct ExportScene;

struct ExportOptions {
    /// The model that the collider belongs to, if it is known.
    const Model* model = nullptr;
    /// The name of the body or the node. If it is empty, the stem of the output file is used.
    std::string name;
    /// Multiplies every length.
    double scale = 1;
    /// The output axis that our Y becomes. The default is the format's up axis.
    std::optional<UpAxis> up;
    /// Also writes the format's importer script, if it has one.
    bool with_importer = false;
    BodyDef body;
    /// The collision layer, from 0.
    std::optional<int> layer;
    /// The file that `model` was read from, if it is known. The export may refer to it, and never replaces it.
    Path model_file;
    /// Also writes the model, in a format with `has_optional_visual`. MuJoCo's raycasts hit it too, unless they exclude
    /// its group.
    bool with_visual = false;
    /// The rig of `model`, if it has one. Parts that name a bone are attached to that bone.
    const Rig* rig = nullptr;
    /// Whether `model_file` has colliders or undrawn meshes, which an engine would import too. It is then not referred
    /// to.
    bool model_has_helpers = false;
    /// For Godot: puts the body below the mesh, which is where a MeshLibrary looks for an item's shapes.
    bool is_library_item = false;
    /// Writes hitboxes as a ragdoll, with the mass or the density of `body`. It needs `rig`.
    bool is_ragdoll = false;
    /// The skin and the clips that a ragdoll's joints are made for.
    SkinSelection selection;
};

/// An export that is ready to be written to disk.
struct Exported {
    /// The last file is the one that was asked for. Those before it are its side files.
    std::vector<OutputFile> files;
    /// Tells the user what had to be converted, and what the engine will treat differently.
    std::vector<std::string> notes;
    /// The files that the export was made from, none of which it may replace.
    std::vector<Path> inputs;
};

/// A row of the table of exporters: the writer, and what its engine supports. The rest is converted before writing.
struct ExportFormat {
    /// Says when a triangle mesh collides as it is. Otherwise it is replaced by a convex decomposition.
    enum class Meshes : std::uint8_t { never, if_convex, if_static, always };

    std::string_view name;    ///< As `--to` spells it.
    std::string_view title;   ///< For menus.
    std::string_view engine;  ///< For messages.
    std::string_view extension;
    UpAxis up;
    /// Returns the bytes of the output, and adds side files and notes to `exported`. It changes nothing on disk.
    Result<std::string> (*write)(const ExportScene& scene, Exported& exported);

    /// Whether the engine imports the model's own file, and so ignores a unit or an up axis that was set in hitlab.
    bool follows_model_file = false;
    /// Whether the engine imports the model by the options in a .import file beside it, as Godot does.
    bool reads_import_file = false;
    /// Whether it can hold a tree of objects, and not just one collider.
    bool has_hierarchy = false;
    /// Whether it has a body type, a mass, a material and a layer. If not, it holds only surfaces, which are not
    /// converted.
    bool has_bodies = true;
    /// Whether every body needs a mass and every mesh a volume, as in robot simulators.
    bool needs_solids = false;
    /// Whether the model is written only with `ExportOptions::with_visual`.
    bool has_optional_visual = false;

    /// Whether the engine has a cylinder shape. If not, a cylinder is written as a convex hull.
    bool has_cylinders = false;
    Meshes meshes = Meshes::always;
    /// Larger convex hulls are simplified. 0 means no limit.
    int max_hull_vertices = 0;
    /// Whether a box, a hull or a mesh can have a non-uniform scale.
    bool has_nonuniform_scale = true;
    /// Whether a collider belongs to its render mesh, and so must have the same scale.
    bool shares_model_scale = false;

    /// Whether parts can be attached to bones. If not, they are written in the rest pose.
    bool takes_bones = false;
    /// Whether the importer script attaches them. If not, the writer does, and needs the character's model.
    bool importer_finds_bones = false;
    /// The type of hitboxes for which none is asked. A solid hitbox would push its own character controller around.
    std::optional<BodyType> default_hitbox_type = BodyType::trigger;

    /// The file name of the editor script that reads the export, or empty if there is none.
    std::string_view importer_name;
    /// Returns that script and its path, for an export into `folder`. It is null if there is none.
    OutputFile (*importer_for)(const Path& folder) = nullptr;

    [[nodiscard]] bool takes_scenes() const { return has_hierarchy; }
};

std::span<const ExportFormat> export_formats();
std::vector<std::string_view> export_format_names();

// These are the two steps of export_collider() and export_scene(). Preparing changes no file, and gives the same bytes
// for the same input.

Result<Exported> prepare_export(const Collider& collider, const ExportFormat& format, const Path& path,
                                const ExportOptions& options = {});
Result<Exported> prepare_scene_export(const Scene& scene, std::span<const ObjectId> objects, const ExportFormat& format,
                                      const Path& path, const ExportOptions& options = {},
                                      Progress* progress = nullptr);
/// Whether an export to `path` is merged with the file that is there, as a Godot scene is.
bool is_merged_on_export(const Path& path);
/// Adds to a prepared file what the user has added to the one at its path. If that cannot be done safely, the older
/// file is kept as a .bak file, and `notes` says so.
Result<> keep_user_edits(OutputFile& file, std::vector<std::string>& notes);
/// Writes all files or none, and returns the notes. It calls keep_user_edits() for each.
Result<std::vector<std::string>> write_export(Exported exported);

/// Returns Unity's editor script, for an export into `folder`. A project can compile only one copy, so if it already
/// has one, the result has that path.
OutputFile unity_importer_for(const Path& folder);

}  // namespace hitlab
