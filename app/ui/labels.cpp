#include <imgui_internal.h>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab::ui {
namespace {

/// Wraps text at spaces only. ImGui would also break after a full stop, as in "17.4 cm". It still breaks a word that is
/// wider than a line.
std::string broken_at_spaces(std::string_view text, float width) {
    std::string lines(text);
    std::size_t line_start = 0;
    std::size_t last_space = 0;
    for (std::size_t i = 0; i <= lines.size(); ++i) {
        if (i < lines.size() && lines[i] != ' ' && lines[i] != '\n') continue;
        if (last_space > line_start && ImGui::CalcTextSize(&lines[line_start], &lines[i]).x >= width) {
            lines[last_space] = '\n';
            line_start = last_space + 1;
        }
        last_space = i;
        if (lines[i] == '\n') line_start = i + 1;
    }
    return lines;
}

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

bool is_last_item_disabled() {
    return (ImGui::GetCurrentContext()->CurrentItemFlags & ImGuiItemFlags_Disabled) != 0;
}

}  // namespace

void text(std::string_view text, Color color) {
    Theme::current().want_glyphs(text);
    if (Theme::current().records) Theme::current().texts.emplace_back(text);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
    const ImGuiWindowTempData& layout = ImGui::GetCurrentWindow()->DC;
    const bool wraps = layout.TextWrapPos >= 0;
    const std::string lines =
        wraps ? broken_at_spaces(text, ImGui::CalcWrapWidthForPos(layout.CursorPos, layout.TextWrapPos)) : "";
    if (wraps) text = lines;
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void note(std::string_view text, Color color) {
    ImGui::PushTextWrapPos(std::max(0.0F, ImGui::GetCurrentWindow()->DC.TextWrapPos));
    ui::text(text, color);
    ImGui::PopTextWrapPos();
}

void strong(std::string_view text, Color color) {
    ImGui::PushFont(Theme::current().bold);
    note(text, color);
    ImGui::PopFont();
}

void text_right(std::string_view text, Color color) {
    const float spare =
        ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, spare));
    ui::text(text, color);
}

void heading(std::string_view title) {
    if (ImGui::GetCursorPosY() > px(12)) ImGui::Separator();
    strong(title);
}

bool section(const char* title, bool open_at_first) {
    Theme& theme = Theme::current();
    theme.section = title;
    if (theme.census) return finish_control(title, {}, true);
    ImGui::Separator();
    if (theme.summoned && theme.summoned->page == theme.page && theme.summoned->section == title)
        ImGui::SetNextItemOpen(true);
    ImGui::PushFont(theme.bold);
    const bool open = ImGui::TreeNodeEx(title, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                                                   (open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ImGui::PopFont();
    expose(title);
    is_summoned(title);
    return open;
}

void figure(std::string_view label, std::string_view value, std::string_view tip) {
    ImGui::BeginGroup();
    text(label, palette::muted);
    ImGui::SameLine();
    text_right(value);
    ImGui::EndGroup();
    tooltip(tip);
}

void swatch(Color color) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetTextLineHeight();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + height / 2 - px(4)},
                                              {corner.x + px(8), corner.y + height / 2 + px(4)}, packed(color), px(2));
    ImGui::Dummy({px(8), height});
    ImGui::SameLine(0, px(4));
}

std::string shortened(std::string_view text, float width) {
    const auto width_of = [](std::string_view part) {
        return part.empty() ? 0 : ImGui::CalcTextSize(part.data(), part.data() + part.size()).x;
    };
    text = text.substr(0, text.find('\n'));
    if (width_of(text) <= width) return std::string(text);
    std::size_t kept = 0;
    for (std::string_view rest = text; !rest.empty(); kept = text.size() - rest.size()) {
        take_character(rest);
        if (width_of(text.substr(0, text.size() - rest.size())) + width_of("…") > width) break;
    }
    return std::string(text.substr(0, kept)) + "…";
}

std::string format_point(const Vec3& point, double size) {
    const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(std::max(size, 1e-9)))), 0, 9);
    const Vec3 shown = round(point * std::pow(10.0, decimals)) / std::pow(10.0, decimals) + 0.0;
    return fmt::format("({0:.{3}f}, {1:.{3}f}, {2:.{3}f})", shown.x, shown.y, shown.z, decimals);
}

void tooltip(std::string_view tip) {
    const bool hovered = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled);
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
    const ImVec2 center = ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter();
    expose_at(name, {center.x, center.y});
}

void expose_at(std::string_view name, const glm::vec2& place) {
    if (Theme::current().records) Theme::current().controls.emplace_back(name, ImVec2(place.x, place.y));
}

bool is_summoned(std::string_view label) {
    Theme& theme = Theme::current();
    if (!theme.summoned || theme.summoned->page != theme.page || theme.summoned->label != label ||
        is_last_item_disabled())
        return false;
    theme.summoned.reset();
    if (!ImGui::IsItemVisible()) ImGui::SetScrollHereY();
    return true;
}

bool finish_control(const char* label, std::string_view tip, bool changed) {
    Theme& theme = Theme::current();
    if (theme.census) {
        if (!is_last_item_disabled()) theme.census->push_back({theme.page, theme.section, label, std::string(tip)});
        return changed;
    }
    // Buttons and checkboxes have answered already, so this is a field to type in.
    if (is_summoned(label)) ImGui::SetKeyboardFocusHere(-1);
    expose(label);
    tooltip(tip);
    return changed;
}

}  // namespace hitlab::ui
