#include "app/shell/collider_panel.hpp"

#include "app/tools/fit/collider_picker.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"

namespace hitlab {

void draw_collider_panel(Context& context, Fitter& fitter, ColliderStyle& style) {
    const Document& document = context.document;
    const Scene& scene = context.scene();
    const ObjectId active = document.active();
    pick_scope(fitter.scope);
    if (fitter.scope == FitScope::everything) {
        ui::text(fmt::format("For all {}:", counted(scene.size(), "object")), palette::muted);
    } else if (active == no_object) {
        ui::text("Click an object to select it.", palette::muted);
    } else {
        const Object& object = scene[active];
        const std::size_t others = document.selection().size() - 1;
        const std::string size = object.collider.shape ? ", " + format_bytes(object.collider.shape->bytes()) : "";
        ui::figure(others > 0 ? fmt::format("{} and {} more", object.name, with_commas(others)) : object.name,
                   object.model || object.collider.shape ? object.collider.description() + size : "a group");
    }

    if (const std::optional<ColliderChoice> picked = pick_collider(document, fitter)) {
        // A choice in this panel does not change the Fit tool's settings.
        const FitOptions options = fitter.options;
        picked->apply_to(fitter.options);
        fitter.fit(fitter.scope);
        fitter.options = options;
    }

    if (active != no_object && scene[active].model && !scene[active].model->model().collision_meshes.empty() &&
        ui::button("The model's own collision meshes",
                   "Use the meshes whose names start with UCX_, UBX_, USP_ or UCP_.", ui::Emphasis::plain, -1)) {
        const auto shapes = embedded_shapes(scene[active].model->model());
        if (shapes) context.edits.set_parts("Use collision meshes", active, make_collider(*shapes));
        if (!shapes) context.notices.tell(Notice::Level::error, shapes.error().message);
    }
    ImGui::Separator();
    ui::choice(style, {{"Hidden", "Do not draw colliders."},
                       {"Wireframe", "Draw their edges."},
                       {"Shells", "Draw their edges and a tinted surface."}});
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    draw_shape_legend();
    const char* const trigger = "trigger (dashed)";
    if (ImGui::GetItemRectMax().x + ui::px(21) + ImGui::CalcTextSize(trigger).x <= right) ImGui::SameLine(0, ui::px(9));
    ui::swatch(palette::trigger);
    ui::text(trigger, palette::muted);
}

}  // namespace hitlab
