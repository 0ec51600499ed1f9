#include "core/io/engines/export.hpp"

#include "core/asset/rig.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/conversion.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/model_import.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {
namespace {

/// Whether neither the model's file nor the user has given an up axis, as is common for CAD files.
bool is_up_a_guess(const Model& model, const Path& file) {
    const std::string extension = extension_of(file);
    const bool declares_none = file.empty() || extension == ".stl" || extension == ".obj" || extension == ".ply";
    return declares_none && model.asked.axes == Mat3(1) && model.declared.axes == Mat3(1);
}

/// Whether a collider's parts will be attached to bones. If they name bones and will not be, `notes` says why.
Result<bool> attaches_to_bones(const Collider& collider, const ExportFormat& format, const ExportOptions& options,
                               std::vector<std::string>& notes) {
    if (options.is_ragdoll && !format.takes_bones)
        return fail("a ragdoll goes to {}",
                    writers::formats_with(&ExportFormat::takes_bones, &ExportFormat::name, "or"));
    if (options.is_ragdoll && !options.model) return fail("a ragdoll needs its character; name it with --model");
    if (!collider.has_bones() && !options.is_ragdoll) return false;
    if (!format.takes_bones) {
        notes.push_back(fmt::format("{} gets the hitboxes as they lie at rest; {} attach them to bones", format.title,
                                    writers::formats_with(&ExportFormat::takes_bones, &ExportFormat::name, "and")));
        return false;
    }
    if (!options.model && !format.importer_finds_bones) {
        notes.emplace_back(
            "the hitboxes are written as they lie at rest; to attach them to their bones, name the character with "
            "--model");
        return false;
    }
    if (options.body.type == BodyType::moving && !options.is_ragdoll)
        return fail("hitboxes move with their bones, so they must be static or triggers; no moving body can have them");
    if (!options.model) return true;
    const Result<> has_bones =
        options.rig ? options.rig->check_bones(collider) : fail("it has no skin, and so no bones for the hitboxes");
    if (!has_bones)
        return fail_in(options.model_file.empty() ? "the model" : path_text(options.model_file), has_bones.error());
    return true;
}

/// Returns a scene of one node, with the collider and its model converted. Without `keeps_bones`, no part has a bone.
ExportScene single_body(const Collider& collider, const Affine& affine, bool keeps_bones, const Path& path,
                        const ExportOptions& options) {
    const std::string name = writers::output_name(path, options);
    ExportScene scene{.name = name, .path = path, .model_file = options.model_file};
    scene.nodes.push_back({.name = name, .collider = 0, .body = options.body, .layer = options.layer});
    std::vector<Part>& parts = scene.colliders.emplace_back(ExportCollider{name}).parts;
    for (const Part& part : collider.parts())
        parts.push_back({.shape = affine == Affine{} ? part.shape : transformed(part.shape, affine),
                         .name = part.name,
                         .bone = keeps_bones ? part.bone : "",
                         .zone = part.zone});
    if (keeps_bones && options.rig) {
        scene.character = ExportCharacter{options.rig, affine};
    } else if (options.model && !options.model->mesh.triangles.empty()) {
        const auto model = std::make_shared<Model>(*options.model);
        model->transform(affine);
        scene.models.push_back({name, model});
        scene.nodes[0].model = 0;
    }
    return scene;
}

/// Its bodies have the masses, so the scene's own node has none. It is a moving body only so that meshes become hulls.
Result<> add_ragdoll(ExportScene& scene, const Collider& collider, const ExportOptions& options,
                     std::vector<std::string>& notes) {
    HITLAB_TRY(physique, Physique::of(RigPtr(RigPtr(), options.rig), options.selection));
    HITLAB_TRY(ragdoll, Ragdoll::of(physique, collider, options.body));
    notes.insert(notes.end(), ragdoll.warnings.begin(), ragdoll.warnings.end());
    scene.character.value().ragdoll = std::make_shared<Ragdoll>(std::move(ragdoll));
    scene.nodes[0].body = {.type = BodyType::moving, .material = options.body.material};
    return {};
}

bool is_importer(const Path& path) {
    return std::ranges::any_of(export_formats(), [&](const ExportFormat& format) {
        return format.importer_for && path.filename() == format.importer_name;
    });
}

}  // namespace

Transform ExportCharacter::place(const Part& part) const {
    assert(rig);
    const Affine parent =
        part.bone.empty() ? rig->tree().asked.affine() : rig->rest()[rig->find_bone(part.bone).value()];
    return place(part, (frame * parent).inverse());
}

Transform ExportCharacter::place(const Part& part, const Affine& from_rest) {
    Transform local = Transform::from(from_rest * writers::pose_of(part.shape).affine());
    // Rounding, such as a bone's scale of 0.9999999, would make an engine warn of a non-uniformly scaled shape.
    const Vec3 size = absolute(local.scale);
    if (max_component(size) < 1.0001 * min_component(size))
        local.scale = sign(local.scale) * (std::abs(size.x - 1) < 1e-4 ? 1 : size.x);
    return local;
}

std::vector<std::vector<std::size_t>> ExportScene::children() const {
    std::vector<std::vector<std::size_t>> lists(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::optional<std::size_t> parent = nodes[i].parent;
        assert(!parent || *parent < i);
        if (parent) lists[*parent].push_back(i);
    }
    return lists;
}

Result<Exported> prepare_export(const Collider& collider, const ExportFormat& format, const Path& path,
                                const ExportOptions& options) {
    if (collider.parts().empty()) return fail("the collider has no parts, so there is nothing to export");
    HITLAB_CHECK(writers::check_export_options(options));
    std::vector<std::string> notes;
    HITLAB_TRY(is_on_bones, attaches_to_bones(collider, format, options, notes));
    Conversion conversion = writers::output_frame(format, options);
    if (is_on_bones && !format.importer_finds_bones && std::exchange(conversion, {}).affine() != Affine{})
        notes.emplace_back(
            "hitboxes take their unit and axes from their bones, so those that were given have no effect");
    const bool follows_model_file = options.model && (format.follows_model_file || is_on_bones);
    const bool is_in_file_frame = follows_model_file && conversion.affine() == Affine{};
    const Conversion import = follows_model_file ? options.model->asked : Conversion{};
    const bool undoes_import = import.affine() != Affine{};
    if (undoes_import) conversion = {conversion.scale / import.scale, conversion.axes * transpose(import.axes)};

    // The engine's own import gives the model its size, unless the user has set a unit or an axis here.
    const auto theirs = format.reads_import_file && options.model ? writers::GodotImport::of(options.model_file)
                                                                  : writers::GodotImport();
    const Affine asked = options.model ? conversion.affine() * options.model->asked.affine() : conversion.affine();
    const bool follows_engine =
        asked == Affine{} && !is_on_bones && (!options.model || options.model->asked.affine() == Affine{});
    const bool is_as_in_file = options.model && !options.model_has_helpers && theirs.is_plain_model && !undoes_import &&
                               (follows_engine || asked == theirs.frame);
    if (theirs.frame != Affine{} && follows_engine)
        notes.push_back(
            fmt::format("the collider has the size that the model's .import file gives it in {}", format.engine));

    ExportScene scene =
        single_body(collider, follows_engine ? theirs.frame : conversion.affine(), is_on_bones, path, options);
    scene.is_in_file_frame = is_in_file_frame;
    scene.is_as_in_file = is_as_in_file;
    BodyDef& body = scene.nodes[0].body;
    // The body keeps its mass, although its lengths are no longer metres.
    if (undoes_import && (body.density || body.type == BodyType::moving))
        body.density = body.density.value_or(BodyDef::default_density) * std::pow(import.scale, 3);
    if (is_on_bones && !body.type) body.type = format.default_hitbox_type;
    if (options.is_ragdoll) HITLAB_CHECK(add_ragdoll(scene, collider, options, notes));

    const std::vector<Path> inputs =
        options.model ? inputs_of(*options.model, options.model_file) : std::vector{options.model_file};
    HITLAB_TRY(exported, writers::convert_and_write(std::move(scene), format, options, inputs));
    exported.notes.insert(exported.notes.begin(), notes.begin(), notes.end());
    if (undoes_import)
        exported.notes.push_back(
            fmt::format("the collider is in the unit and axes of the model's file, as {} imports it", format.title));
    if (format.up == UpAxis::z && !options.up && options.model && is_up_a_guess(*options.model, options.model_file))
        exported.notes.emplace_back(
            "the model is taken to have Y up, and is turned by 90 degrees to have Z up; if its file has Z up already, "
            "read it with --up z, or set Up axis in the window's Inspector");
    return std::move(exported);
}

bool is_merged_on_export(const Path& path) {
    return extension_of(path) == ".tscn";
}

Result<> keep_user_edits(OutputFile& file, std::vector<std::string>& notes) {
    std::error_code ignored;
    if ((!is_importer(file.path) && !is_merged_on_export(file.path)) || !is_regular_file(file.path, ignored)) return {};
    HITLAB_TRY(older, read_bytes(file.path));
    if (older == file.bytes) return {};
    const std::string name = path_text(file.path);
    const auto back_up = [&](const std::string& why) -> Result<> {
        HITLAB_TRY(backup, keep_as_backup(file.path));
        notes.push_back(fmt::format("{} {}, and is kept as {}", name, why, backup));
        return {};
    };
    if (is_importer(file.path)) return back_up("was edited or is of another version");

    Result<writers::MergedScene> merged = writers::merge_godot_scene(older, file.bytes, file.path);
    if (!merged) return back_up(fmt::format("cannot be merged with the export ({})", merged.error().message));
    file.bytes = std::move(merged->text);
    const auto note = [&](const std::vector<std::string>& nodes, const char* what) {
        if (!nodes.empty()) notes.push_back(fmt::format("{}: {}: {}", name, what, excerpt(join(nodes, ", "))));
    };
    note(merged->emptied, "no longer exported, but kept without a shape for what you added");
    note(merged->moved, "under a parent of yours, and so not moved to the new place");
    if (merged->doubt.empty()) return {};
    return back_up(fmt::format("was merged with the export, perhaps with a loss ({})", merged->doubt));
}

Result<std::vector<std::string>> write_export(Exported exported) {
    const OutputGuard guard(exported.inputs);
    // All paths are checked first, so that a refusal leaves no backup behind.
    for (const OutputFile& file : exported.files) HITLAB_CHECK(guard.check(file.path));
    for (OutputFile& file : exported.files) HITLAB_CHECK(keep_user_edits(file, exported.notes));
    HITLAB_CHECK(guard.write(exported.files));
    return std::move(exported.notes);
}

}  // namespace hitlab
