#include "app/ui/widgets.hpp"

#include <imgui_internal.h>

#include "core/base/text.hpp"

namespace hitlab::ui {

bool button(const char* label, std::string_view tip, Emphasis emphasis, float width) {
    if (width < 0) {
        const float gap = ImGui::GetStyle().ItemSpacing.x;
        width = std::floor(
            (ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x + gap) * -width - gap);
    }
    const bool chosen = emphasis == Emphasis::chosen;
    if (chosen) {
        ImGui::PushStyleColor(ImGuiCol_Button, packed(rgb(0x2f6cc0)));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(rgb(0x3b7cd6)));
    }
    ImGui::BeginDisabled(emphasis == Emphasis::disabled);
    const bool pressed = ImGui::Button(label, {width, 0}) || is_summoned(label);
    ImGui::PopStyleColor(chosen ? 2 : 0);
    const bool is_listed = emphasis != Emphasis::disabled || !Theme::current().census;
    ImGui::EndDisabled();
    return is_listed && finish_control(label, tip, pressed);
}

bool selectable(std::string_view label, bool selected, ImGuiSelectableFlags flags, float width) {
    Theme::current().want_glyphs(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(label.data(), label.data() + label.size());
    const bool pressed = ImGui::Selectable("##row", selected, flags, {std::max(width, 0.0F), 0});
    ImGui::PopID();
    const std::string_view line = label.substr(0, label.find('\n'));
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), line.data(),
                                        line.data() + line.size());
    expose(label);
    return pressed;
}

bool menu_item(std::string_view label, const char* shortcut, bool checked, bool enabled) {
    Theme::current().want_glyphs(label);
    const bool pressed =
        ImGui::MenuItem(replace_all(std::string(label), "##", "# #").c_str(), shortcut, checked, enabled);
    expose(label);
    return pressed;
}

bool begin_drop_down(const char* id, std::string_view label, bool chosen, std::string_view tip, float width) {
    const std::string shown = fmt::format("{}   ###{}", label, id);
    if (button(shown.c_str(), tip, chosen ? Emphasis::chosen : Emphasis::plain,
               width > 0 ? width : ImGui::GetContentRegionAvail().x))
        ImGui::OpenPopup(id);
    expose(id);
    const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const ImVec2 tip_of_arrow(box.Max.x - px(11), box.GetCenter().y + px(2.5));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip_of_arrow, {tip_of_arrow.x - px(4), tip_of_arrow.y - px(5)},
                                                  {tip_of_arrow.x + px(4), tip_of_arrow.y - px(5)},
                                                  ImGui::GetColorU32(ImGuiCol_Text));
    if (!ImGui::IsPopupOpen(id)) return false;
    // The popup opens toward the middle of the window, where there is room, and is as wide as its items need.
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const bool opens_left = box.Min.x > 0.5F * window.x, opens_up = box.Min.y > 0.6F * window.y;
    ImGui::SetNextWindowPos({opens_left ? box.Max.x : box.Min.x, opens_up ? box.Min.y - px(2) : box.Max.y + px(2)},
                            ImGuiCond_Always, {opens_left ? 1.0F : 0.0F, opens_up ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints({box.GetWidth(), 0}, window);
    return ImGui::BeginPopup(id);
}

void close_menus() {
    ImGui::ClosePopupsExceptModals();
}

bool begin_menu(const char* label, bool enabled) {
    const bool open = ImGui::BeginMenu(label, enabled);
    if (!open) expose(label);
    return open;
}

std::optional<int> choices(std::span<const Choice> options, int chosen, int columns) {
    assert(columns >= 0);
    if (columns == 0) columns = static_cast<int>(options.size());
    const float gap = px(3);
    const float start = ImGui::GetCursorPosX();
    const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    std::optional<int> pressed;
    for (int i = 0; i < std::ssize(options); ++i) {
        i % columns == 0 ? ImGui::SetCursorPosX(start) : ImGui::SameLine(0, gap);
        if (button(options[i].label, options[i].tip, i == chosen ? Emphasis::chosen : Emphasis::plain,
                   std::max(width, 1.0F)))
            pressed = i;
    }
    ImGui::PopStyleVar();
    return pressed;
}

std::optional<int> choice_row(std::span<const Choice> options, int chosen) {
    const float gap = px(3);
    const auto label_width = [](const Choice& option) { return ImGui::CalcTextSize(option.label, nullptr, true).x; };
    float spare = ImGui::GetContentRegionAvail().x + gap;
    for (const Choice& option : options) spare -= label_width(option) + gap;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    std::optional<int> pressed;
    for (int i = 0; i < std::ssize(options); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        const float share = std::floor(label_width(options[i]) + spare / static_cast<float>(options.size()));
        const float width = i + 1 == std::ssize(options) ? ImGui::GetContentRegionAvail().x : share;
        if (button(options[i].label, options[i].tip, i == chosen ? Emphasis::chosen : Emphasis::plain,
                   std::max(width, 1.0F)))
            pressed = i;
    }
    ImGui::PopStyleVar();
    return pressed;
}

}  // namespace hitlab::ui
