#include "app/ui/tooltip.hpp"

#include <imgui_internal.h>

#include "app/ui/labels.hpp"

namespace hitlab::ui {
namespace {

/// After a click a tooltip would cover what the click did, so there is none until the mouse has left the control.
bool is_suppressed_by_click(bool hovered) {
    ImVec4& stored = Theme::current().last_clicked;
    const ImVec2 mouse = ImGui::GetMousePos();
    ImRect place = ImRect(stored).Contains(mouse) ? ImRect(stored) : ImRect();
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
        // A list that closes leaves the mouse on another control. A hand at rest drifts by a few points.
        if (!place.Contains(mouse)) place = {mouse.x - px(8), mouse.y - px(8), mouse.x + px(8), mouse.y + px(8)};
        if (hovered) place.Add(ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()));
    }
    stored = place.ToVec4();
    return place.Contains(mouse);
}

}  // namespace

void tooltip(std::string_view tip) {
    const bool hovered = Theme::current().tooltips_by_place
                             ? ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax())
                             : ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled);
    if (is_suppressed_by_click(hovered) || tip.empty() || !hovered || ImGui::IsAnyItemActive()) return;
    if (Theme::current().mouse_rest < Theme::tooltip_delay) return;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(9), px(6)});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(300));
    text(tip);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

void expose(std::string_view name) {
    if (!Theme::current().records || !ImGui::IsItemVisible()) return;
    const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    Theme::current().controls.emplace_back(name, box.GetCenter());
}

bool finish_control(const char* label, std::string_view tip, bool changed) {
    expose(label);
    tooltip(tip);
    return changed;
}

}  // namespace hitlab::ui
