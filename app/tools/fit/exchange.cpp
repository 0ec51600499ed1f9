#include "app/tools/fit/exchange.hpp"

#include "app/ui/widgets.hpp"
#include "core/asset/bone_rests.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/export.hpp"

namespace hitlab {
namespace {

/// Exports in the background. The output replaces no file of the open scene, exported or not.
void start_export(const Context& context, ops::ExportRequest request, const Path& path) {
    const std::string name = path_text(path.filename());
    request.output = path;
    request.in_use = inputs_of(context.scene(), context.document.path());
    const auto work = [&context, name, request](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(report, ops::run(request, &progress));
        return [&context, name, report] {
            context.notices.tell(Notice::Level::info, "Wrote " + name);
            context.notices.show(report);
        };
    };
    context.jobs.start("Exporting " + name, work, path.string());
}

bool edit_body_type(BodyDef& body) {
    // A static body is every engine's default, and a robot's link is better left without a type.
    BodyType type = body.type.value_or(BodyType::fixed);
    if (!ui::choice(type, {{"Static", "It stays where it is put."},
                           {"Moving", "A rigid body, with the mass and the inertia of the model's solid."},
                           {"Trigger", "It reports what overlaps it, and stops nothing."}}))
        return false;
    body.type = type == BodyType::fixed ? std::nullopt : std::optional(type);
    return true;
}

bool edit_weight(BodyDef& body) {
    bool changed = false;
    int by_mass = body.mass ? 1 : 0;
    ui::row_label("Weigh by");
    if (ui::choice(by_mass, {{"Density", "The mass follows from the volume."}, {"Mass"}})) {
        body.mass = by_mass == 1 ? std::optional(1.0) : std::nullopt;
        body.density.reset();
        changed = true;
    }
    if (body.mass) return ui::number("Mass", *body.mass, "kg", {1e-9, 1e9}) || changed;
    double density = body.density.value_or(BodyDef::default_density);
    if (!ui::number("Density", density, "kg/m³", {1e-3, 1e6}, "Pine has 500, water 1,000 and steel 7,800."))
        return changed;
    body.density = density;
    return true;
}

bool edit_surface(BodyDef& body) {
    bool has_material = body.material.is_set();
    bool changed = ui::toggle("Its own material", has_material, "Without one, the engine's default holds.");
    if (changed) {
        body.material.friction = has_material ? std::optional(SurfaceMaterial::default_friction) : std::nullopt;
        body.material.restitution = has_material ? std::optional(SurfaceMaterial::default_restitution) : std::nullopt;
    }
    if (body.material.friction) changed |= ui::slider("Friction", *body.material.friction, {0, 2}, "%.2f");
    if (body.material.restitution) changed |= ui::slider("Restitution", *body.material.restitution, {0, 1}, "%.2f");
    return changed;
}

bool edit_frame(ExportOptions& options) {
    const bool changed = ui::number("Unit scale", options.scale, "×", {1e-9, 1e9}, "Multiplies every length.");
    int up = !options.up ? 0 : static_cast<int>(*options.up);
    ui::row_label("Up axis");
    if (!ui::choice(up, {{"Default", "Z for MuJoCo and ROS, else Y."}, {"Y"}, {"Z"}})) return changed;
    options.up = up == 0 ? std::nullopt : std::optional(static_cast<UpAxis>(up));
    return true;
}

void edit_hitbox_options(ExportOptions& options) {
    BodyDef& body = options.body;
    enum class Kind : std::uint8_t { triggers, solid, ragdoll };
    Kind kind = options.is_ragdoll ? Kind::ragdoll : body.type == BodyType::fixed ? Kind::solid : Kind::triggers;
    ui::choice(kind,
               {{"Triggers", "Shots find them, and they push nothing."},
                {"Solid", "They also stop bodies."},
                {"Ragdoll##export", "Bodies with joints. Shots find them, and they fall when the game says so."}});
    options.is_ragdoll = kind == Kind::ragdoll;
    if (options.is_ragdoll) {
        body.type.reset();
        edit_weight(body);
    } else {
        body = {kind == Kind::solid ? BodyType::fixed : BodyType::trigger};
    }
    int layer = options.layer.value_or(0);
    ui::layer("Layer", layer, {});
    options.layer = layer == 0 ? std::nullopt : std::optional(layer);
    ui::toggle("With Unity's importer script", options.with_importer,
               "Writes HitlabColliders.cs, unless the project has it already.");
}

}  // namespace

bool edit_export_options(ExportOptions& options) {
    BodyDef& body = options.body;
    bool changed = edit_body_type(body);
    if (body.type == BodyType::moving) {
        changed |= edit_weight(body);
    } else {
        body.mass.reset();
        body.density.reset();
    }
    if (!ui::section("Layer, material and frame")) return changed;
    if (int layer = options.layer.value_or(0); ui::layer("Layer", layer, {})) {
        options.layer = layer == 0 ? std::nullopt : std::optional(layer);
        changed = true;
    }
    changed |= edit_surface(body);
    changed |= edit_frame(options);
    changed |=
        ui::toggle("With the model in MuJoCo", options.with_visual,
                   "As a geom of group 2, which makes no contacts. Rays meet it unless they leave that group out.");
    changed |= ui::toggle("For a Godot MeshLibrary", options.is_library_item,
                          "Puts the body below the mesh, where a GridMap's library looks for it.");
    changed |= ui::toggle("With Unity's importer script", options.with_importer,
                          "Writes HitlabColliders.cs, unless the project has it already.");
    return changed;
}

void ask_to_export_objects(const Context& context, const std::vector<ObjectId>& objects, const ExportFormat& format) {
    const auto start = [&context, objects, &format](const Path& path) {
        start_export(context,
                     {.scene = std::make_shared<Scene>(context.scene()),
                      .objects = objects,
                      .to = {&format, {.with_importer = true}}},
                     path);
    };
    // Add the format to the name, because the bare name may be that of the scene's file or its model's.
    const std::string name = objects.size() == 1 ? context.scene()[objects[0]].name : "level";
    context.files.ask({fmt::format("Export for {}", format.title),
                       {std::string(format.extension)},
                       fmt::format("{}.{}{}", name, format.name, format.extension)},
                      start);
}

void ColliderExchange::ask_to_import(const Context& context, const FitSubject& subject) {
    const auto start = [&context, subject](const Path& path) {
        context.jobs.start_another(
            "Importing", [&context, subject, path](Progress& /*progress*/) -> Result<Jobs::Finish> {
                HITLAB_TRY(file, open_collider_for(path, subject.model->source().options));
                if (is_for_another_model(file, *subject.model))
                    file.warnings.push_back(fmt::format("{} was made for another model, or this one has changed since.",
                                                        path_text(path.filename())));
                file.collider = moved_with_bones(file.collider, subject.model->rig().get());
                return [&context, subject, file] {
                    subject.set_collider(context, "Import collider", file.collider);
                    if (!file.warnings.empty()) context.notices.tell(Notice::Level::warning, join(file.warnings, "\n"));
                };
            });
    };
    std::vector<std::string> extensions{".json"};
    extensions.insert(extensions.end(), model_file_extensions.begin(), model_file_extensions.end());
    context.files.ask({"Import a collider", extensions, {}}, start);
}

void ColliderExchange::ask_to_export(const Context& context, const FitSubject& subject,
                                     const ExportFormat* format) const {
    ops::ExportRequest request{
        .collider = subject.collider, .model = {.asset = subject.model}, .to = {format, options_}};
    request.to.options.is_ragdoll &= format != nullptr;
    const std::string extension(format ? format->extension : ".json");
    const char* const what = !format || !subject.collider->has_bones() ? "collider"
                             : options_.is_ragdoll                     ? "ragdoll"
                                                                       : "hitboxes";
    context.files.ask({format ? fmt::format("Export for {}", format->title) : "Save the collider",
                       {extension},
                       fmt::format("{}.{}{}", subject.model->name(), what, extension)},
                      [&context, request](const Path& path) { start_export(context, request, path); });
}

void ColliderExchange::export_button(Context& context, const FitSubject& subject, float width) {
    const bool has_collider = subject.collider != nullptr;
    if (ui::button("Export…", "Take the collider into Unity, Godot, Unreal, MuJoCo or ROS, or save it.",
                   ui::enabled_if(has_collider), width))
        ImGui::OpenPopup("export");
    ImGui::SetNextWindowSize({ui::px(290), 0});
    if (!ImGui::BeginPopup("export")) return;
    const bool has_bones = has_collider && subject.collider->has_bones();
    if (has_bones) {
        edit_hitbox_options(options_);
    } else {
        options_.is_ragdoll = false;
        edit_export_options(options_);
    }
    ImGui::Separator();
    for (const ExportFormat& format : export_formats()) {
        if (has_bones && !format.takes_bones) continue;
        if (ui::menu_item(format.title, format.extension.data(), false, has_collider))
            ask_to_export(context, subject, &format);
    }
    if (ui::menu_item("Collider file", ".json", false, has_collider)) ask_to_export(context, subject, nullptr);
    ImGui::EndPopup();
}

}  // namespace hitlab
