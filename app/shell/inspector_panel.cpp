#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {
namespace {

void draw_layer_name(Context& context, int layer) {
    SceneNotes notes = context.document.notes();
    notes.layer_names.resize(std::max<std::size_t>(notes.layer_names.size(), layer + 1));
    ui::row_label("Layer name", "For every object on this layer.");
    if (ui::text_field("Layer name", notes.layer_names[layer], "unnamed")) context.document.edit("Name layer", notes);
}

}  // namespace

void InspectorPanel::draw_transform(Context& context, const Object& object) {
    Transform transform = object.transform;
    ui::vector("Position, m", transform.position, context.camera().focus_distance() / 500, "Relative to its parent.");
    if (Mat3 axes = mat3_cast(transform.rotation); rotation_.edit("Rotation, °", axes))
        transform.rotation = normalize(quat_cast(axes));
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

    draw_origin(context, models, document.active());
    ui::row_label("Name");
    if (ui::text_field("Name", object.name))
        document.edit_each("Rename", std::array{document.active()},
                           [&](Object& changed) { changed.name = object.name; });
    draw_transform(context, object);
    if (ui::layer("Layer", object.layer, document.notes().layer_names))
        edit_selection("Change layer", [&](Object& changed) { changed.layer = object.layer; });
    draw_layer_name(context, object.layer);
    if (object.model && !object.model->source().is_missing) {
        glm::vec4 color = to_unit(object.color.value_or(context.stage().placements()[document.active()].color));
        ui::row_label("Colour");
        if (ImGui::ColorEdit3("##colour", &color.x, ImGuiColorEditFlags_NoInputs))
            edit_selection("Change colour", [&](Object& changed) { changed.color = to_color(color); });
    }
    draw_model_section(context.files, models, object);
}

}  // namespace hitlab
