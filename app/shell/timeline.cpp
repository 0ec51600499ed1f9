// The bar below the viewport that plays a character's clips, whatever the tool.

#include "app/document/animator.hpp"
#include "app/document/models.hpp"
#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {
namespace {

void clip_picker(Animator& animator, const Rig& rig, float width) {
    std::vector<std::string> names{""};
    for (int clip = 0; clip < std::ssize(rig.clip_names()); ++clip) names.push_back(rig.clip_title(clip));
    std::string chosen = names[animator.at().clip + 1];
    ImGui::SetNextItemWidth(width);
    if (ui::bare_pick("Clip", chosen, names, "Rest pose", "The clip of the selected characters."))
        animator.choose_clip(static_cast<int>(std::ranges::find(names, chosen) - names.begin()) - 1);
}

void transport_buttons(const Context& context, Animator& animator, bool has_clips) {
    const ui::Emphasis stepping = ui::enabled_if(animator.at().clip >= 0);
    if (ui::button("<##frame", "Previous frame. Key ,", stepping, ui::px(24)) || context.pressed({','}))
        animator.step(-1);
    ImGui::SameLine(0, ui::px(2));
    const bool pressed =
        ui::button(animator.is_playing() ? "Pause##clip" : "Play clip", "Key K",
                   animator.is_playing() ? ui::Emphasis::chosen : ui::enabled_if(has_clips), ui::px(68));
    if (pressed || context.pressed({'k'})) animator.set_playing(!animator.is_playing());
    ImGui::SameLine(0, ui::px(2));
    if (ui::button(">##frame", "Next frame. Key .", stepping, ui::px(24)) || context.pressed({'.'})) animator.step(1);
}

void scrubber(Animator& animator, const Rig& rig, float width) {
    const ClipTime at = animator.at();
    const double start = 0, length = rig.seconds_of(at.clip);
    double seconds = at.seconds;
    ImGui::SetNextItemWidth(width);
    ImGui::BeginDisabled(length == 0);
    const std::string format = length > 0 ? fmt::format("%.2f of {:.2f} s", length) : "";
    const bool changed = ImGui::SliderScalar("##time", ImGuiDataType_Double, &seconds, &start, &length, format.c_str(),
                                             ImGuiSliderFlags_NoRoundToFormat);
    ImGui::EndDisabled();
    if (ui::finish_control("Time", "Drag to scrub, or Ctrl-click and type.", changed) && std::isfinite(seconds))
        animator.go_to({at.clip, seconds});
}

void speed_button(Animator& animator, float width) {
    constexpr double slowest = 0.125;
    if (ui::button(
            fmt::format("{}×###speed", animator.speed == 1 ? "1" : fmt::format("1/{}", 1 / animator.speed)).c_str(),
            "How fast it plays. Click to slow it down.", ui::Emphasis::plain, width))
        animator.speed = animator.speed > slowest ? animator.speed / 2 : 1;
}

}  // namespace

void draw_timeline(Context& context, Animator& animator, Models& models, bool& shows_bones) {
    // An edit earlier in this frame may have removed the character.
    const ObjectId lead = animator.lead();
    const RigPtr rig =
        context.scene().contains(lead) && context.scene()[lead].model ? context.scene()[lead].model->rig() : nullptr;
    if (!rig) return;
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float speed_width = ui::px(44), bones_width = ui::px(52);
    const float whole = ImGui::GetContentRegionAvail().x;
    clip_picker(animator, *rig, std::min(ui::px(200), 0.26F * whole));
    ImGui::SameLine(0, ui::px(2));
    if (ui::button("+##clips", "Add clips from another file. Or drop files, or a folder of them, on the window.",
                   ui::Emphasis::plain, ui::px(24)))
        context.files.ask({"Add clips", {".fbx", ".glb", ".gltf", ".dae"}, {}},
                          [&models, file = context.scene()[lead].model->source()](const Path& path) {
                              models.add_clips(file, std::array{path});
                          });
    ui::expose("Add clips");
    ImGui::SameLine();
    transport_buttons(context, animator, !rig->clip_names().empty());
    ImGui::SameLine();
    scrubber(animator, *rig,
             std::max(ui::px(40), ImGui::GetContentRegionAvail().x - speed_width - bones_width - 2 * gap));
    ImGui::SameLine();
    speed_button(animator, speed_width);
    ImGui::SameLine();
    if (ui::button("Bones", "Show the skeleton of the selected character.",
                   shows_bones ? ui::Emphasis::chosen : ui::Emphasis::plain, bones_width))
        shows_bones = !shows_bones;
    if (animator.is_playing()) context.redraw_in(1.0 / 120);
}

}  // namespace hitlab
