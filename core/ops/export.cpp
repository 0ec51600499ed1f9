#include "core/ops/export.hpp"

#include "core/asset/bone_rests.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/engines/godot/write_back.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::ops {
namespace {

/// Returns every object that has one of the names. A name with a comma in it is found if it is given alone.
Result<std::vector<ObjectId>> objects_named(const Scene& scene, const std::string& list) {
    std::multimap<std::string_view, ObjectId> by_name;
    for (const ObjectId id : scene.all()) by_name.emplace(scene[id].name, id);
    std::vector<ObjectId> ids;
    for (const std::string_view name :
         by_name.contains(list) ? std::vector<std::string_view>{list} : split(list, ',')) {
        const auto [first, last] = by_name.equal_range(by_name.contains(name) ? name : trim(name));
        if (first == last) return fail("no object is called \"{}\"", excerpt(name));
        for (auto found = first; found != last; ++found) ids.push_back(found->second);
    }
    return ids;
}

Result<Exported> prepare_collider(const ExportRequest& request, Report& report) {
    // The collider comes first, since its file may say how the model is to be read.
    const ColliderFile given{request.collider, request.load.import};
    HITLAB_TRY(file, request.collider ? given : open_collider(request.input, request.load.import));
    report.warn(file.warnings);
    HITLAB_TRY(asset,
               request.model.path.empty() ? request.model.asset : request.model.load(file.import.value(), report));
    if (asset && !request.is_forced) HITLAB_CHECK(check_model_is_unchanged(file, request.input, *asset));
    // A collider that is given, and not read, is in its model's rest pose already.
    if (asset && !request.collider) file.collider = moved_with_bones(file.collider, asset->rig().get());
    return request.to.prepare(*file.collider, asset, request.output);
}

Result<Exported> prepare_scene(const ExportRequest& request, Report& report, Progress* progress) {
    HITLAB_TRY(loaded, request.scene ? LoadedScene() : load_target(request.input, request.load));
    report.warn(loaded.warnings);
    const Scene& scene = request.scene ? *request.scene : loaded.scene;
    const auto objects = request.only ? objects_named(scene, *request.only) : request.objects;
    if (!objects) return fail_in(request.input.string(), objects.error());
    return prepare_scene_export(scene, *objects, *request.to.format, request.output, request.to.options, progress);
}

Result<ExportReport> export_to_node(const ExportRequest& request, Progress* progress) {
    HITLAB_TRY(file,
               request.collider ? ColliderFile{request.collider} : open_collider(request.input, request.load.import));
    HITLAB_TRY(changed,
               with_new_colliders(request.output, std::array{NodeColliderChange{request.node.value(), file.collider}},
                                  progress));
    HITLAB_CHECK(OutputGuard(std::array{request.input}).write({changed.file}));
    return ExportReport{{file.warnings}, {request.output}};
}

void declare_body(Options& table, BodyDef& body) {
    const auto set_type = [&body](BodyType type) -> Result<> {
        if (body.type.value_or(type) != type) return fail("--free is --body moving, so give only one of them");
        body.type = type;
        return {};
    };
    table.one_of("--body", body_type_names, "The body's type in the engine",
                 [set_type](std::size_t index) { return set_type(static_cast<BodyType>(index)); });
    table.add("--free", "", "The same as --body moving: in MJCF and URDF, a free joint",
              [set_type](const std::string& /*text*/) { return set_type(BodyType::moving); });
    table.number("--mass", body.mass, above_zero, limits::coordinate, "In kilograms");
    table.number("--density", body.density, above_zero, limits::coordinate, "In kg per cubic metre; 1000 unless given");
    table.number("--friction", body.material.friction, 0, 100, "The surface's coefficient of friction");
    table.number("--bounciness", body.material.restitution, 0, 1, "The surface's restitution");
}

/// Returns the extensions that a format's files may have, the usual one first.
std::vector<std::string> extensions_of(const ExportFormat* format) {
    if (!format) return {".json"};
    std::vector<std::string> extensions{std::string(format->extension)};
    if (format->name == "gltf") extensions.emplace_back(".glb");
    if (format->name == "mjcf") extensions.emplace_back(".mjcf");
    if (format->name == "urdf") extensions.emplace_back(".xml");
    return extensions;
}

}  // namespace

const ExportFormat* format_for(const Path& output) {
    const std::string extension = extension_of(output);
    if (extension == ".json") return nullptr;
    for (const ExportFormat& format : export_formats()) {
        if (std::ranges::count(extensions_of(&format), extension) > 0) return &format;
    }
    return nullptr;
}

Result<> check_model_is_unchanged(const ColliderFile& file, const Path& path, const Asset& model) {
    if (!is_for_another_model(file, model)) return {};
    return fail(
        "{}: it was made for other triangles than {} has, so that is another model or has changed since. Fit it "
        "again, or add --force if the collider is still right",
        path.string(), model.source().path.string());
}

Options::Option& ExportSettings::declare(Options& table) {
    table.text("--name", "TEXT", options.name, "The exported body's name (default the model's, or the output's)");
    declare_body(table, options.body);
    table.integer("--layer", options.layer, 0, layer_count - 1, "The collision layer, counted from 0");
    table.number("--unit-scale", options.scale, above_zero, limits::coordinate,
                 "Multiply every exported length by this");
    table.optional(options.up, [&](UpAxis& up) -> auto& {
        return table.choice("--up-axis", up, up_axis_names,
                            "The exported axis that our Y becomes; z for mjcf, urdf and usd, else y");
    });
    table.flag("--visual", options.with_visual, "With --to mjcf: also write a geom that only shows the model");
    table.flag("--mesh-library", options.is_library_item,
               "With --to godot: put the body below the mesh, as a MeshLibrary needs it");
    table.flag("--importer", options.with_importer, "With --to unity: also write the editor script, once in a project");
    table.ignored({"--name", "--body", "--free", "--mass", "--density", "--friction", "--bounciness", "--layer",
                   "--unit-scale", "--up-axis", "--visual", "--mesh-library", "--importer"},
                  "without --to", [this] { return !format; });
    table.ignored({"--body", "--free", "--mass", "--density", "--friction", "--bounciness", "--layer"},
                  "in an OBJ, which holds only shapes", [this] { return format && !format->has_bodies; });
    table.ignored({"--visual"}, "without --to mjcf", [this] { return format && !format->has_optional_visual; });
    table.ignored({"--mesh-library"}, "without --to godot", [this] { return format && !format->reads_import_file; });
    table.ignored({"--importer"}, "without --to unity", [this] { return format && !format->importer_for; });
    return table.one_of("--to", export_format_names(), "The format", [this](std::size_t index) {
        format = &export_formats()[index];
        return Result<>();
    });
}

Result<> ExportSettings::check() const {
    if (options.body.mass && options.body.density) return fail("give --mass or --density, not both");
    return {};
}

Result<> ExportSettings::check_extension(const Path& output) const {
    const std::string extension = extension_of(output);
    const std::vector<std::string> right = extensions_of(format);
    if (extension.empty() || std::ranges::count(right, extension) > 0) return {};
    const ExportFormat* const other = format_for(output);
    std::string advice = fmt::format("hitlab writes no {} files", extension);
    if (other) advice = fmt::format("{} is for --to {}", extension, other->name);
    if (extension == ".json") advice = ".json is for a collider file, or --to unity";
    return fail("{}: {}; the name of {} must end in {}", output.string(), advice,
                format ? fmt::format("the output of --to {}", format->name) : "a collider file", join(right, " or "));
}

void ExportSettings::inherit(const ExportOptions& stored, const Options& table) {
    options.body = stored.body.with(options.body);
    if (!table.is_given("--name")) options.name = stored.name;
    if (!table.is_given("--unit-scale")) options.scale = stored.scale;
    if (!options.layer) options.layer = stored.layer;
    if (!options.up) options.up = stored.up;
    options.with_visual |= stored.with_visual;
    options.is_library_item |= stored.is_library_item;
    options.with_importer |= stored.with_importer;
}

std::vector<std::string> ExportSettings::spelled() const {
    std::vector<std::string> words;
    const auto add = [&](const char* name, const auto& value) {
        if (value) words.push_back(fmt::format("{} {}", name, *value));
    };
    const BodyDef& body = options.body;
    if (!options.name.empty()) words.push_back("--name " + options.name);
    if (body.type) words.push_back(fmt::format("--body {}", body_type_names[static_cast<std::size_t>(*body.type)]));
    add("--mass", body.mass);
    add("--density", body.density);
    add("--friction", body.material.friction);
    add("--bounciness", body.material.restitution);
    add("--layer", options.layer);
    if (options.scale != 1) words.push_back(fmt::format("--unit-scale {}", options.scale));
    if (options.up) words.push_back(fmt::format("--up-axis {}", name_of(*options.up)));
    if (options.with_visual && format && format->has_optional_visual) words.emplace_back("--visual");
    if (options.is_library_item && format && format->reads_import_file) words.emplace_back("--mesh-library");
    if (options.with_importer && format && format->importer_for) words.emplace_back("--importer");
    return words;
}

Result<Exported> ExportSettings::prepare(const Collider& collider, const AssetPtr& asset, const Path& output) const {
    ExportOptions filled = options;
    if (asset) {
        filled.model = &asset->model();
        filled.rig = asset->rig().get();
        filled.model_has_helpers = asset->own().has_helpers;
        // One mesh of a file is not that file, so the export must not refer to it.
        if (asset->source().node.empty()) filled.model_file = asset->source().path;
        if (filled.name.empty()) filled.name = asset->name();
    }
    if (format) return prepare_export(collider, *format, output, filled);
    return Exported{.files = {{output, asset ? collider_file_text(collider, *asset) : collider_text(collider)}},
                    .inputs = asset ? inputs_of(asset->model(), asset->source().path) : std::vector<Path>()};
}

void ExportRequest::declare(Options& table) {
    table
        .path("COLLIDER", input,
              "A collider file, an OBJ of convex groups or a model with UCX_ meshes; or a scene, or a model with "
              "--split")
        .required();
    table.path("-o,--output", output, "The file to write");
    table.path("--model", model.path, "The model that a collider belongs to");
    table.optional(only, [&](std::string& names) -> auto& {
        return table.text("--only", "NAME,...", names, "For a scene: write these objects and all below them");
    });
    table.optional(node, [&](std::string& path) -> auto& {
        return table.text(
            "--node", "PATH", path,
            "With --to godot: give the collider to this node of the scene that -o names, and change nothing else");
    });
    to.declare(table).required();
    table.flag("--ragdoll", to.options.is_ragdoll,
               "Write hitboxes as a ragdoll, with bodies and joints; it needs --model");
    table.flag("--force", is_forced, "Export a collider file even if its model has changed since, or is gone");
    table.import(load.import);
    table.clips(load.import);
    table.flag("--split", load.split, "Make an object of each node of a model, under the node's own name");
}

bool ExportRequest::is_of_a_scene() const {
    return scene || (!collider && !node &&
                     ((load.split && is_model_file(input)) || is_godot_scene(input) || is_scene_file(input)));
}

Result<> ExportRequest::check() const {
    HITLAB_CHECK(check_ranges(*this));
    HITLAB_CHECK(to.check());
    if (node && !(to.format && to.format->reads_import_file)) return fail("--node needs --to godot");
    if (to.options.is_ragdoll && (node || is_of_a_scene()))
        return fail("--ragdoll takes a file of hitboxes, and their character as --model");
    if (to.options.is_ragdoll && to.options.body.type.value_or(BodyType::moving) != BodyType::moving)
        return fail("a ragdoll's bodies move, so --ragdoll takes no --body");
    if (!is_of_a_scene())
        return only ? fail("--only needs a scene, or a model with --split") : to.check_extension(output);
    if (!to.format || !to.format->takes_scenes()) {
        std::vector<std::string> able;
        for (const ExportFormat& format : export_formats()) {
            if (format.takes_scenes()) able.emplace_back(format.name);
        }
        return fail("--to {} takes one collider; a scene goes to one of {}", to.format ? to.format->name : "",
                    join(able, ", "));
    }
    if (!model.path.empty()) return fail("--model goes with a collider; a scene has its own models");
    return to.check_extension(output);
}

Result<ExportReport> run(const ExportRequest& request, Progress* progress) {
    HITLAB_CHECK(request.check());
    std::vector<Path> in_use = request.in_use;
    in_use.push_back(request.input);
    HITLAB_CHECK(OutputGuard(in_use).check(request.output));
    ExportReport report;
    if (request.node) return export_to_node(request, progress);
    HITLAB_TRY(exported,
               request.is_of_a_scene() ? prepare_scene(request, report, progress) : prepare_collider(request, report));
    exported.inputs.insert(exported.inputs.end(), in_use.begin(), in_use.end());
    for (const OutputFile& file : exported.files) report.files.push_back(file.path);
    HITLAB_TRY(notes, write_export(std::move(exported)));
    report.warn(notes);
    return report;
}

}  // namespace hitlab::ops
