#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

// Turned about Z, then X, then Y, as Unity's inspector has it.
Quat from_degrees(const Vec3& degrees) {
    const Vec3 angles = radians(degrees);
    return quat_cast(glm::eulerAngleYXZ(angles.y, angles.x, angles.z));
}

Vec3 to_degrees(const Quat& rotation) {
    Vec3 angles(0);
    glm::extractEulerAngleYXZ(mat4_cast(rotation), angles.y, angles.x, angles.z);
    return degrees(angles);
}

void draw_model_facts(const Asset& asset) {
    const MeshReport& report = asset.report();
    const Vec3 size = report.bounds.size();
    ui::figure("Size", fmt::format("{:.4g} × {:.4g} × {:.4g} m", size.x, size.y, size.z),
               "Of the model itself, without the object's scale.");
    ui::figure("Triangles", with_commas(report.triangles));
    ui::figure("Vertices", with_commas(report.vertices));
    ui::figure("Area", fmt::format("{:.5g} m²", report.area));
    ui::figure("Volume", report.volume ? fmt::format("{:.5g} m³", *report.volume) : "not closed");
    ui::figure("Pieces", with_commas(report.pieces));
    ui::figure("Open edges", with_commas(report.open_edges),
               "Edges with a triangle on one side only: the rims of holes.");
    ui::figure("Non-manifold edges", with_commas(report.non_manifold_edges),
               "Edges where more than two triangles meet.");
    for (const std::string& warning : asset.model().warnings) ui::note(warning, palette::warning);
}

void relink_button(ui::FileDialog& files, Models& models, const AssetPtr& asset) {
    if (!ui::button("Relink…", "Choose another file, for every object that uses this model.", ui::Emphasis::plain, -1))
        return;
    files.ask(
        {"Relink model", {model_extensions.begin(), model_extensions.end()}, {}, [&models, asset](const Path& path) {
             models.relink(asset, path);
         }});
}

void draw_layer_name(Context& context, int layer) {
    SceneNotes notes = context.document.notes();
    notes.layer_names.resize(std::max<std::size_t>(notes.layer_names.size(), layer + 1));
    ui::row_label("Layer name", "For every object on this layer.");
    if (ui::text_field("Layer name", notes.layer_names[layer], "unnamed")) context.document.edit("Name layer", notes);
}

void draw_import(Models& models, const AssetPtr& asset) {
    const Conversion& declared = asset->model().declared;
    if (declared.affine() != Affine{})
        ui::note(fmt::format("The file declares units of {} and {} up, which are applied.",
                             format_metres(declared.scale), declared.up_axis()));
    ImportOptions options = asset->source().options;
    std::vector<ui::Choice> units;
    for (const LengthUnit& unit : length_units) units.push_back({unit.name.data(), "What one unit of the file is."});
    const auto current = std::ranges::find(length_units, options.scale, &LengthUnit::metres) - length_units.begin();
    ui::row_label("Unit", "To set it from a known distance, use the Measure tool.");
    if (const auto pressed = ui::choices(units, static_cast<int>(current)))
        options.scale = length_units[*pressed].metres;
    if (current == std::ssize(length_units)) ui::figure("One unit is", format_metres(options.scale));
    ui::row_label("Up axis");
    ui::choice(options.up, {{"X"}, {"Y"}, {"Z", "As in Blender, 3ds Max and most CAD programs."}});
    if (options != asset->source().options) models.reimport(asset, options);
}

}  // namespace

void InspectorPanel::draw_transform(Context& context, const Object& object) {
    Transform transform = object.transform;
    if (degrees_for_ != transform.rotation) degrees_ = to_degrees(transform.rotation);
    ui::vector("Position, m", transform.position, context.camera().focus_distance() / 500, "Relative to its parent.");
    if (ui::vector("Rotation, °", degrees_, 0.5)) transform.rotation = from_degrees(degrees_);
    degrees_for_ = transform.rotation;
    ui::vector("Scale", transform.scale, 0.01);
    context.document.edit_each("Change transform", std::array{context.document.active()},
                               [&](Object& changed) { changed.transform = transform; });
}

void InspectorPanel::draw(Context& context, Models& models) {
    Document& document = context.document;
    if (document.active() == no_object) return ui::note("Click an object to select it.");
    Object object = context.scene()[document.active()];
    const auto edit_selection = [&](const char* label, const std::function<void(Object&)>& change) {
        document.edit_each(label, document.selection(), change);
    };

    if (object.model && object.model->source().is_missing) {
        ui::note(fmt::format("Its model could not be read: {}", as_utf8(object.model->source().path.string())),
                 palette::warning);
        relink_button(context.files, models, object.model);
    }
    ui::row_label("Name");
    if (ui::text_field("Name", object.name))
        document.edit_each("Rename", std::array{document.active()},
                           [&](Object& changed) { changed.name = object.name; });
    draw_transform(context, object);
    if (ui::layer("Layer", object.layer, document.notes().layer_names))
        edit_selection("Change layer", [&](Object& changed) { changed.layer = object.layer; });
    draw_layer_name(context, object.layer);
    if (!object.model || object.model->source().is_missing) return;
    glm::vec4 color = to_unit(object.color.value_or(context.stage().placements()[document.active()].color));
    ui::row_label("Colour");
    if (ImGui::ColorEdit3("##colour", &color.x, ImGuiColorEditFlags_NoInputs))
        edit_selection("Change colour", [&](Object& changed) { changed.color = to_color(color); });

    ui::heading("Model " + (object.model->is_built_in() ? object.model->name()
                                                        : as_utf8(object.model->source().path.filename().string())));
    if (!object.model->is_built_in()) draw_import(models, object.model);
    draw_model_facts(*object.model);
    if (!object.model->is_built_in()) relink_button(context.files, models, object.model);
}

}  // namespace hitlab
