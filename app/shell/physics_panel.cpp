#include "app/shell/panels.hpp"
#include "app/shell/viewport.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {

void draw_playback_buttons(Context& context, Playback& playback) {
    const float width = ui::px(56);
    const float gap = ui::px(4);
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - 3 * width - 2 * gap);
    const bool pressed = ui::button(playback.is_playing() ? "Pause##bodies" : "Play",
                                    "Drop the objects as rigid bodies, with their present colliders. Key P",
                                    playback.simulation() ? ui::Emphasis::chosen : ui::Emphasis::plain, width);
    if ((pressed || context.pressed({'p'})) && playback.start()) playback.set_playing(!playback.is_playing());
    ImGui::SameLine(0, gap);
    if (ui::button("Step", "Go on by 1/120 s.", ui::Emphasis::plain, width) && playback.start()) playback.step();
    ImGui::SameLine(0, gap);
    if (ui::button("Reset", "Put everything back. So does any edit of an object.",
                   ui::enabled_if(playback.simulation()), width))
        playback.reset();
    if (playback.is_playing()) context.redraw_in(1.0 / 120);
}

void draw_physics(Document& document, Playback& playback, Viewport& viewport) {
    if (ui::toggle("Endless floor", playback.has_floor, "At height 0, or under the lowest object.")) playback.reset();
    ImGui::SameLine(0, ui::px(18));
    ui::toggle("Contact points", viewport.show_contacts);
    if (document.active() == no_object)
        return ui::note("Press Play to drop the objects. Select some to set their mass, bounciness and friction.");

    const Object object = document.scene()[document.active()];
    BodySettings body = object.body;
    const auto apply = [&]<class T>(T BodySettings::*field) {
        document.edit_each("Change body", document.scene().subtrees(document.selection()),
                           [&](Object& changed) { changed.body.*field = body.*field; });
    };
    if (ui::choice(
            body.motion,
            {{"Automatic", "Fixed if its collider is flat or like a level, else moving."}, {"Moving"}, {"Fixed"}}))
        apply(&BodySettings::motion);
    if (body.motion == Motion::fixed) return;
    if (ui::number("Mass", body.mass, "kg", {1e-6, 1e9})) apply(&BodySettings::mass);
    if (ui::slider("Bounciness", body.bounciness, {0, 1}, "%.2f",
                   "Against a fixed object. Those of two moving ones multiply."))
        apply(&BodySettings::bounciness);
    if (ui::number("Friction", body.friction, "", {0, 10}, "Against a fixed object. Those of two moving ones multiply.",
                   0.005))
        apply(&BodySettings::friction);
    const ColliderPtr& shape = object.collider.shape;
    if (shape && !shape->parts().empty() && Body{document.active(), {shape}, body}.moves_as_hull())
        ui::note("Its mesh collider moves as its convex hull.", palette::warning);
}

}  // namespace hitlab
