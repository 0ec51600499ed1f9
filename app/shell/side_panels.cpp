#include "app/shell/panels.hpp"
#include "app/shell/viewport.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {

double SidePanels::object_height(const Settings& settings, double total) const {
    const double preferred = settings.inspector_height;
    if (!settings.panels_by_need) return preferred;
    return std::clamp(total - tool_need_, std::min(preferred, object_need_), std::max(preferred, max_object_need_));
}

void SidePanels::draw(Context& context, Tool& tool, Settings& settings, Rect area,
                      const std::function<float()>& object_panel) {
    if (tool.edits_colliders()) return ui::pane("Object", area, {10, 6}, ui::panel_color, object_panel);
    // The margin below the last row is the rest of the pane's padding, and the splitter.
    constexpr double margin = 8;
    if (std::exchange(tool_, &tool) != &tool) tool_need_ = max_object_need_ = 0;
    const double total = area.size().y / ui::px(1);
    const double shown = object_height(settings, total);
    double dragged = shown;
    const Rect below = ui::split(area, ui::Side::bottom, dragged, "object", 0.8);
    if (dragged != shown) {
        settings.inspector_height = dragged;
        settings.panels_by_need = false;
    }

    const glm::vec2 mouse(ImGui::GetMousePos().x, ImGui::GetMousePos().y);
    ui::pane(tool.name(), area, {10, 8}, ui::panel_color, [&] {
        ui::searchable(tool.name(), [&] { tool.panel(context); });
        // A button in the object panel may shorten the tool's panel, and must not then move from under the mouse.
        const double need = ImGui::GetCursorPosY() / ui::px(1) + margin;
        tool_need_ = below.overlaps({mouse, mouse}) ? std::max(tool_need_, need) : need;
    });
    ui::pane("Object", below, {10, 6}, ui::panel_color, [&] { object_need_ = object_panel() / ui::px(1) + margin; });
    max_object_need_ = std::max(max_object_need_, object_need_);
    if (object_height(settings, total) != shown) context.redraw_in(0);
}

void draw_playback_buttons(Context& context, Playback& playback) {
    const float width = ui::px(56);
    const float gap = ui::px(4);
    // Reset comes first, so that the others stay in place when it appears.
    const float buttons = playback.simulation() ? 3 : 2;
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - buttons * (width + gap) + gap);
    if (playback.simulation()) {
        if (ui::button("Reset", "Return all objects to their start. Editing an object does that too.",
                       ui::Emphasis::plain, width))
            playback.reset();
        ImGui::SameLine(0, gap);
    }
    const bool pressed = ui::button(playback.is_playing() ? "Pause##bodies" : "Play",
                                    "Drop the objects as rigid bodies, with their present colliders. Key P",
                                    playback.simulation() ? ui::Emphasis::chosen : ui::Emphasis::plain, width);
    if ((pressed || context.pressed({'p'})) && playback.start()) playback.set_playing(!playback.is_playing());
    ImGui::SameLine(0, gap);
    if (ui::button("Step", "Advance the simulation by 1/120 s.", ui::Emphasis::plain, width) && playback.start())
        playback.step();
    if (playback.is_playing()) context.redraw_in(1.0 / 120);
}

void draw_physics(Document& document, Playback& playback, Viewport& viewport) {
    if (ui::toggle("Endless floor", playback.has_floor, "At height 0, or under the lowest object.")) playback.reset();
    ImGui::SameLine(0, ui::px(18));
    ui::toggle("Contact points", viewport.show_contacts);
    if (document.active() == no_object)
        return ui::note("Press Play to drop the objects. Select some to set their mass, restitution and friction.");

    const Object object = document.scene()[document.active()];
    BodyDef body = object.body;
    const auto apply = [&](const std::function<void(BodyDef&)>& change) {
        document.edit_each("Change body", document.scene().subtrees(document.selection()),
                           [&](Object& changed) { change(changed.body); });
    };
    int type = body.type ? static_cast<int>(*body.type) + 1 : 0;
    if (ui::choice(type, {{"Automatic", "Static if its collider is flat or like a level, and otherwise moving."},
                          {"Static"},
                          {"Moving"},
                          {"Trigger", "Rays, the player and other bodies pass through it."}})) {
        body.type = type == 0 ? std::nullopt : std::optional(static_cast<BodyType>(type - 1));
        apply([&](BodyDef& each) { each.type = body.type; });
    }
    if (body.type.value_or(BodyType::moving) != BodyType::moving) return;

    const char* const combining = "This applies against a static object. The values of two moving objects multiply.";
    if (double density = body.density.value_or(0); body.density && !body.mass) {
        if (ui::number("Density", density, "kg/m³", {1e-3, 1e6}))
            apply([&](BodyDef& each) { each = each.with({.density = density}); });
    } else if (double mass = body.mass.value_or(BodyDef::default_mass); ui::number("Mass", mass, "kg", {1e-6, 1e9})) {
        apply([&](BodyDef& each) { each = each.with({.mass = mass}); });
    }
    double restitution = body.material.restitution.value_or(SurfaceMaterial::default_restitution);
    if (ui::slider("Restitution", restitution, {0, 1}, "%.2f", combining))
        apply([&](BodyDef& each) { each.material.restitution = restitution; });
    double friction = body.material.friction.value_or(SurfaceMaterial::default_friction);
    if (ui::number("Friction", friction, "", {0, 10}, combining, 0.005))
        apply([&](BodyDef& each) { each.material.friction = friction; });
    const ColliderPtr& shape = object.collider.shape;
    if (shape && !shape->parts().empty() && Body{document.active(), {shape}, body}.moves_as_hull())
        ui::note("Its mesh collider moves as its convex hull.", palette::warning);
}

}  // namespace hitlab
