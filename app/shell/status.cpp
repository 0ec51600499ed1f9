#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {

// The strip has room for one job. It shows the oldest that can still be cancelled, so that Cancel reaches each in turn.
void draw_jobs(Context& context) {
    const auto can_cancel = [](const Jobs::Job& job) { return !job.is_essential && !job.progress.cancelled(); };
    Jobs::Job* shown = nullptr;
    std::size_t count = 0;
    for (Jobs::Job& job : context.jobs.all()) {
        context.redraw_in(job.clock.seconds() < 0.1 ? 0.005 : 0.08);
        if (job.abandoned || job.clock.seconds() < 0.1) continue;
        ++count;
        if (!shown || (!can_cancel(*shown) && can_cancel(job))) shown = &job;
    }
    if (!shown) return;
    ImGui::SameLine(0, ui::px(18));
    ui::text(ui::shortened(shown->label, ui::px(240)) + (shown->is_essential ? "…" : ""));
    if (!shown->is_essential) {
        ImGui::SameLine();
        ImGui::ProgressBar(static_cast<float>(shown->progress.fraction()), {ui::px(130), 0});
        ImGui::SameLine();
        if (ui::button("Cancel", {}, ui::enabled_if(can_cancel(*shown)))) shown->progress.cancel();
    }
    if (count == 1) return;
    ImGui::SameLine();
    ui::text(fmt::format("and {} more", count - 1), palette::muted);
}

void draw_notices(Context& context) {
    const std::vector<Notice>& notices = context.notices.all();
    for (std::size_t i = 0; i < notices.size(); ++i) {
        const auto level = static_cast<std::size_t>(notices[i].level);
        if (notices[i].level != Notice::Level::error && notices[i].actions.empty()) context.redraw_in(1);
        if (i > 0) ImGui::Separator();
        ImGui::PushID(static_cast<int>(i));
        std::function<void()> action;
        const bool dismissed = ui::dismissible([&] {
            if (level > 0) ui::strong(level == 1 ? "Warning" : "Error", level == 1 ? palette::warning : rgb(0xff7b7d));
            ImGui::BeginGroup();
            for (const std::string_view paragraph : split(notices[i].text, '\n')) ui::text(paragraph);
            ImGui::EndGroup();
            ui::tooltip(notices[i].more);
            for (const auto& [label, act] : notices[i].actions) {
                if (&label != &notices[i].actions[0].first) ImGui::SameLine();
                if (ui::button(label.c_str())) action = act;
            }
        });
        if (dismissed || action) context.notices.dismiss(i);
        if (action) action();
        ImGui::PopID();
    }
}

void draw_help() {
    const auto list = [](const char* title, std::initializer_list<std::pair<const char*, const char*>> rows) {
        ui::heading(title);
        for (const auto& [what, how] : rows) ui::figure(what, how);
    };
    list("Camera", {{"Orbit", "Drag, or Alt-drag"},
                    {"Look around", "Right-drag"},
                    {"Fly", "Hold the right button, with W A S D and Q E"},
                    {"Pan", "Middle-drag"},
                    {"Zoom", "Wheel"},
                    {"Frame the selection, or everything", "F, Home"},
                    {"Top, front, side", "Click the axes, or numpad 7, 1, 3"},
                    {"Cut the roof off", "Alt+R"},
                    {"Isolate, X-ray, gaps", "/, Alt+Z, Alt+G"}});
    list("Tools", {{"Choose a tool", "1 to 8"},
                   {"Find any command", "F3"},
                   {"Walk, jump", "W A S D and Space, with the Walk tool"},
                   {"Use it", "Click"},
                   {"Cast through the crosshair", "Space"},
                   {"Play or pause rigid bodies", "P"},
                   {"Play or pause a clip, and step", "K, comma and period"},
                   {"Drag without snapping to surfaces", "Shift"},
                   {"Move, rotate, scale", "W, E, R"},
                   {"Drag in even steps", "Ctrl"},
                   {"Select nothing", "Esc"}});
    list("Panels", {{"Change a number", "Drag it, or double-click and type"}, {"Re-parent", "Drag in the hierarchy"}});
}

}  // namespace hitlab
