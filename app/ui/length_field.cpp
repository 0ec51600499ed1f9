#include "app/ui/length_field.hpp"

#include <imgui_stdlib.h>

#include "core/base/text.hpp"
#include "core/base/units.hpp"

namespace hitlab::ui {
namespace {

/// Returns the unit that a text ends with, or null. "mm" and "cm" come before "m" in the list.
const LengthUnit* unit_at_end(std::string_view text) {
    const auto* const found =
        std::ranges::find_if(length_units, [&](const LengthUnit& unit) { return text.ends_with(unit.name); });
    return found == length_units.end() ? nullptr : found;
}

std::optional<double> typed_length(std::string_view typed, std::string_view shown) {
    std::string text = replace_all(lower_case(trim(typed)), ",", ".");
    const LengthUnit* unit = unit_at_end(text);
    if (unit) text.resize(text.size() - unit->name.size());
    if (!unit) unit = unit_at_end(shown);
    const std::optional<double> number = parse_number(trim(text));
    if (!number || !(*number > 0)) return std::nullopt;
    return std::clamp(*number * (unit ? unit->metres : 1), 1e-9, 1e9);
}

}  // namespace

bool length_field(const char* id, double& metres, const char* blank) {
    const std::string shown = metres > 0 ? format_metres(metres) : "";
    std::string text = shown;
    ImGui::InputTextWithHint(fmt::format("##{}", id).c_str(), blank, &text, ImGuiInputTextFlags_AutoSelectAll);
    expose(id);
    Theme& theme = Theme::current();
    if (theme.records) theme.texts.push_back(shown);
    // A click on another control ends the typing before this control is drawn, so the text is kept.
    if (ImGui::IsItemActive() || text != shown) theme.typed_length = text;
    if (!ImGui::IsItemDeactivated() || theme.escape_pressed || theme.typed_length == shown) return false;
    const std::optional<double> entered = typed_length(theme.typed_length, shown);
    metres = entered.value_or(metres);
    return entered.has_value();
}

Slid length_slider(const char* id, double& metres, Range range) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(14));
    ImGui::InvisibleButton(id, size);
    expose(id);
    const float radius = px(6);
    const float travel = std::max(size.x - 2 * radius, 1.0F);
    const double span = std::log(range.high / range.low);
    const Slid slid{ImGui::IsItemActive(), ImGui::IsItemDeactivated()};
    if (slid.moved) {
        const double share = std::clamp((ImGui::GetMousePos().x - corner.x - radius) / travel, 0.0F, 1.0F);
        const double exact = range.low * std::exp(share * span);
        const double second_digit = std::pow(10.0, std::floor(std::log10(exact)) - 1);
        metres = std::round(exact / second_digit) * second_digit;
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = corner.y + size.y / 2;
    const auto track = [&](float end, ImGuiCol color) {
        list.AddRectFilled({corner.x, middle - px(2)}, {end, middle + px(2)}, ImGui::GetColorU32(color), px(2));
    };
    track(corner.x + size.x, ImGuiCol_FrameBgHovered);
    if (metres > 0) {
        const auto share = static_cast<float>(std::clamp(std::log(metres / range.low) / span, 0.0, 1.0));
        const float knob = corner.x + radius + share * travel;
        track(knob, ImGuiCol_SliderGrab);
        const bool is_hot = slid.moved || ImGui::IsItemHovered();
        list.AddCircleFilled({knob, middle}, radius, ImGui::GetColorU32(is_hot ? ImGuiCol_Text : ImGuiCol_CheckMark));
    }
    return slid;
}

}  // namespace hitlab::ui
