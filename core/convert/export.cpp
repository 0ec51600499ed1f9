#include "core/asset/rig.hpp"
#include "core/convert/export_engine.hpp"
#include "core/convert/exporters.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {
namespace {

/// A closed mesh with this many vertices has Unity's limit of 255 triangles, less one.
constexpr int max_unity_hull_vertices = 129;

constexpr ExportEngine unity_engine{.title = "Unity",
                                    .write = writers::unity,
                                    .meshes = ExportEngine::Meshes::if_static,
                                    .has_cylinders = false,
                                    .max_hull_vertices = max_unity_hull_vertices};
constexpr ExportEngine godot_engine{
    .title = "Godot", .write = writers::godot, .meshes = ExportEngine::Meshes::if_static, .stretches = false};
constexpr ExportEngine unreal_engine{.title = "Unreal",
                                     .write = writers::unreal,
                                     .meshes = ExportEngine::Meshes::never,
                                     .has_cylinders = false,
                                     .scales_as_one = true};
constexpr ExportEngine gltf_engine{.title = "glTF", .write = writers::gltf};
constexpr ExportEngine mjcf_engine{.title = "MuJoCo", .write = writers::mjcf, .is_for_robots = true};
constexpr ExportEngine urdf_engine{.title = "URDF", .write = writers::urdf, .is_for_robots = true};
constexpr ExportEngine obj_engine{.title = "OBJ", .write = writers::obj, .has_cylinders = false, .is_only_shown = true};

Result<Exported> write_job(const ExportJob& job, const ExportEngine& engine) {
    if (job.parts.empty()) return fail("the collider has no parts, so there is nothing to export");
    ExportScene scene{.name = job.name,
                      .path = job.path,
                      .character = job.character,
                      .is_in_file_frame = job.is_in_file_frame,
                      .with_visual = job.with_visual};
    ExportNode& node =
        scene.nodes.emplace_back(ExportNode{.name = job.name, .collider = 0, .body = job.body, .layer = job.layer});
    ExportCollider& collider = scene.colliders.emplace_back(ExportCollider{job.name});
    collider.parts = job.parts;
    if (job.model && !job.model->mesh.triangles.empty() && !job.character) {
        node.model = 0;
        // The job outlives the scene, so this pointer owns nothing.
        scene.models.push_back({job.name, std::shared_ptr<const Model>(std::shared_ptr<void>(), &*job.model)});
        if (job.is_in_file_frame && &engine == &godot_engine)
            scene.models[0].reference = godot_reference(job.model_file, job.path);
    }
    const std::vector<Path> inputs = job.model ? inputs_of(*job.model, job.model_file) : std::vector{job.model_file};
    HITLAB_TRY(exported, write_for_engine(std::move(scene), engine, inputs));
    if (job.with_importer) add_importer(exported, engine);
    return std::move(exported);
}

/// Whether nothing says which way is up in the model's file, as in one from a CAD program.
bool is_up_a_guess(const Model& model, const Path& file) {
    const std::string extension = extension_of(file);
    const bool declares_none = file.empty() || extension == ".stl" || extension == ".obj" || extension == ".ply";
    return declares_none && model.asked.axes == Mat3(1) && model.declared.axes == Mat3(1);
}

/// Whether a collider's parts go onto bones. If they have some and do not, `notes` says why.
Result<bool> goes_onto_bones(const Collider& collider, const ExportFormat& format, const ExportOptions& options,
                             std::vector<std::string>& notes) {
    if (!collider.has_bones()) return false;
    if (!format.takes_bones) {
        notes.push_back(fmt::format(
            "{} gets the hitboxes as they lie at rest; they go onto bones in unity, godot and gltf", format.title));
        return false;
    }
    // Unity's script finds the bones itself.
    if (!options.model && format.name != "unity") {
        notes.emplace_back(
            "the hitboxes are written as they lie at rest; to put them onto their bones, name the character with "
            "--model");
        return false;
    }
    if (options.body.type == BodyType::moving)
        return fail("hitboxes move with their bones, so they are static or triggers, and no moving body");
    if (!options.model) return true;
    const Result<> has_bones =
        options.rig ? options.rig->check_bones(collider) : fail("it has no skin, and so no bones for the hitboxes");
    if (!has_bones)
        return fail_in(options.model_file.empty() ? "the model" : options.model_file.string(), has_bones.error());
    return true;
}

}  // namespace

namespace exporters {

Result<Exported> unity(const ExportJob& job) {
    return write_job(job, unity_engine);
}
Result<Exported> godot(const ExportJob& job) {
    return write_job(job, godot_engine);
}
Result<Exported> unreal(const ExportJob& job) {
    return write_job(job, unreal_engine);
}
Result<Exported> gltf(const ExportJob& job) {
    return write_job(job, gltf_engine);
}
Result<Exported> mjcf(const ExportJob& job) {
    return write_job(job, mjcf_engine);
}
Result<Exported> urdf(const ExportJob& job) {
    return write_job(job, urdf_engine);
}
Result<Exported> obj(const ExportJob& job) {
    return write_job(job, obj_engine);
}

}  // namespace exporters

std::span<const ExportFormat> export_formats() {
    static constexpr std::array<ExportFormat, 7> formats{{
        {"unity", "Unity", ".json", UpAxis::y, true, exporters::unity, unity_engine.has_cylinders, &unity_engine, true},
        {"godot", "Godot 4", ".tscn", UpAxis::y, true, exporters::godot, godot_engine.has_cylinders, &godot_engine,
         true},
        {"unreal", "Unreal (FBX)", ".fbx", UpAxis::y, false, exporters::unreal, unreal_engine.has_cylinders,
         &unreal_engine},
        {"gltf", "glTF physics", ".gltf", UpAxis::y, false, exporters::gltf, gltf_engine.has_cylinders, &gltf_engine,
         true},
        {"mjcf", "MuJoCo (MJCF)", ".xml", UpAxis::z, false, exporters::mjcf, mjcf_engine.has_cylinders},
        {"urdf", "ROS (URDF)", ".urdf", UpAxis::z, false, exporters::urdf, urdf_engine.has_cylinders},
        {"obj", "OBJ", ".obj", UpAxis::y, false, exporters::obj, obj_engine.has_cylinders},
    }};
    return formats;
}

std::vector<std::string_view> export_format_names() {
    std::vector<std::string_view> names;
    for (const ExportFormat& format : export_formats()) names.push_back(format.name);
    return names;
}

void add_importer(Exported& exported, const ExportEngine& engine) {
    if (&engine != &unity_engine) return;
    exported.files.insert(exported.files.begin(), unity_importer_for(exported.files.back().path.parent_path()));
}

Result<> check_export_options(const ExportOptions& options) {
    const BodyDef& body = options.body;
    for (const auto& [what, value] :
         {std::pair{"scale", options.scale}, {"mass", body.mass.value_or(1)}, {"density", body.density.value_or(1)}}) {
        if (!(value > 0 && std::isfinite(value))) return fail("the {} must be above 0, and is {}", what, value);
    }
    for (const auto& [what, value] : {std::pair{"friction", body.material.friction.value_or(0)},
                                      {"bounciness", body.material.restitution.value_or(0)}}) {
        if (!(value >= 0 && std::isfinite(value))) return fail("the {} must be 0 or more, and is {}", what, value);
    }
    if (options.layer && (*options.layer < 0 || *options.layer >= layer_count))
        return fail("the layer must be from 0 to {}, and is {}", layer_count - 1, *options.layer);
    return {};
}

Conversion output_frame(const ExportFormat& format, const ExportOptions& options) {
    return {options.scale, transpose(ImportOptions{1, options.up.value_or(format.up)}.conversion().axes)};
}

Result<Exported> prepare_export(const Collider& collider, const ExportFormat& format, const Path& path,
                                const ExportOptions& options) {
    if (collider.parts().empty()) return fail("the collider has no parts, so there is nothing to export");
    HITLAB_CHECK(check_export_options(options));
    std::vector<std::string> notes;
    HITLAB_TRY(is_on_bones, goes_onto_bones(collider, format, options, notes));
    const bool follows_model_file = format.follows_model_file || is_on_bones;
    Conversion conversion = output_frame(format, options);
    if (is_on_bones && format.name != "unity" && std::exchange(conversion, {}).affine() != Affine{})
        notes.emplace_back(
            "hitboxes take their unit and axes from their bones, so those that were given have no effect");
    ExportJob job{.name = writers::plain_name(options.name.empty() ? path.stem().string() : options.name),
                  .path = path,
                  .with_importer = options.with_importer,
                  .body = options.body,
                  .layer = options.layer,
                  .model_file = options.model_file,
                  .is_in_file_frame = follows_model_file && options.model && conversion.affine() == Affine{},
                  .with_visual = options.with_visual};
    const bool undoes_import = follows_model_file && options.model && options.model->asked.affine() != Affine{};
    if (undoes_import) {
        const Conversion& asked = options.model->asked;
        conversion = {conversion.scale / asked.scale, conversion.axes * transpose(asked.axes)};
        // The thing weighs the same, though its numbers are no longer metres.
        if (job.body.density || job.body.type == BodyType::moving)
            job.body.density = job.body.density.value_or(BodyDef::default_density) * std::pow(asked.scale, 3);
    }
    for (const auto& [shape, name, bone] : collider.parts())
        job.parts.push_back({conversion.affine() == Affine{} ? shape : transformed(shape, conversion.affine()), name,
                             is_on_bones ? bone : ""});
    if (options.model) job.model.emplace(*options.model).convert(conversion);
    HITLAB_TRY(character, is_on_bones && options.rig ? export_character(format, path, options, conversion.affine())
                                                     : ExportCharacter{});
    if (character.rig) job.character = &character;
    // A solid hitbox would push its own character's controller about.
    if (is_on_bones && format.name != "gltf") job.body.type = job.body.type.value_or(BodyType::trigger);

    HITLAB_TRY(exported, format.write(job));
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

Result<std::vector<std::string>> export_collider(const Collider& collider, const ExportFormat& format, const Path& path,
                                                 const ExportOptions& options) {
    return prepare_export(collider, format, path, options).and_then(write_export);
}

}  // namespace hitlab
