#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <bit>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab::ui {
namespace {

constexpr double label_points = 92;

/// Returns an ImGui id without a visible label.
std::string hidden_id(std::string_view label) {
    return fmt::format("##{}", label);
}

std::string layer_name(int layer, std::span<const std::string> names) {
    if (layer < std::ssize(names) && !names[layer].empty()) return fmt::format("{}  {}", layer, names[layer]);
    return layer == 0 ? "0  Default" : layer == ignore_raycast_layer ? "2  Ignore Raycast" : std::to_string(layer);
}

/// Returns a number format that fits a third of a row.
const char* format_of_component(double value) {
    if (std::abs(value) < 0.1) return std::abs(value) < 0.01 ? "%.2g" : "%.3g";
    return std::abs(value) < 1e3 ? "%.4g" : "%.8g";
}

/// Clamps a value and rejects NaN, because typing can go past a drag's limits. Returns whether it changed.
bool keep_within(double& value, double before, Range range) {
    assert(!(range.low > range.high));
    value = std::isnan(value) ? before : std::clamp(value, range.low, range.high);
    return value != before;
}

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

void row_label(std::string_view label, std::string_view tip) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, palette::muted);
    tooltip(tip);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + px(label_points));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool number(const char* label, double& value, std::string_view unit, Range range, std::string_view tip, double step) {
    row_label(label, tip);
    const double before = value;
    const std::string format = fmt::format("%.5g {}", replace_all(std::string(unit), "%", "%%"));
    const auto speed = static_cast<float>(step > 0 ? step : value == 0 ? 0.001 : std::abs(value) * 0.01);
    ImGui::DragScalar(hidden_id(label).c_str(), ImGuiDataType_Double, &value, speed, nullptr, nullptr, format.c_str());
    return finish_control(label, tip, keep_within(value, before, range));
}

bool integer(const char* label, int& value, int low, int high, std::string_view tip, float step) {
    row_label(label, tip);
    const float speed = step > 0 ? step : std::max(0.1F, std::abs(static_cast<float>(value)) * 0.01F);
    return finish_control(
        label, tip,
        ImGui::DragInt(hidden_id(label).c_str(), &value, speed, low, high, "%d", ImGuiSliderFlags_AlwaysClamp));
}

bool slider(const char* label, int& value, int low, int high, std::string_view tip, bool logarithmic) {
    row_label(label, tip);
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    return finish_control(label, tip, ImGui::SliderInt(hidden_id(label).c_str(), &value, low, high, "%d", flags));
}

bool slider(const char* label, double& value, Range range, const char* format, std::string_view tip) {
    row_label(label, tip);
    const double before = value;
    ImGui::SliderScalar(hidden_id(label).c_str(), ImGuiDataType_Double, &value, &range.low, &range.high, format);
    return finish_control(label, tip, value != before && keep_within(value, before, range));
}

bool vector(const char* label, Vec3& value, double step, std::string_view tip) {
    row_label({label, ImGui::FindRenderedTextEnd(label)}, tip);
    const float gap = px(3);
    const float width = (ImGui::GetContentRegionAvail().x - 2 * gap) / 3;
    bool changed = false;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        const std::string name = fmt::format("{} {:c}", label, 'x' + axis);
        // Rounding noise such as 1e-17 would fill the field.
        double shown = std::abs(value[axis]) < 1e-7 * step ? 0 : value[axis];
        ImGui::SetNextItemWidth(width);
        if (ImGui::DragScalar(hidden_id(name).c_str(), ImGuiDataType_Double, &shown, static_cast<float>(step), nullptr,
                              nullptr, format_of_component(shown)) &&
            keep_within(shown, value[axis], {})) {
            value[axis] = shown;
            changed = true;
        }
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + px(4)},
                                                  {corner.x + px(2), ImGui::GetItemRectMax().y - px(4)},
                                                  packed(palette::axes[axis]));
        finish_control(name.c_str(), tip, false);
    }
    return changed;
}

bool text_field(const char* label, std::string& value, const char* placeholder) {
    Theme::current().want_glyphs(value);
    return finish_control(label, {}, ImGui::InputTextWithHint(hidden_id(label).c_str(), placeholder, &value));
}

bool toggle(const char* label, bool& value, std::string_view tip) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(1), px(1)});
    const bool changed = ImGui::Checkbox(label, &value);
    ImGui::PopStyleVar();
    const bool is_flipped = is_summoned(label);
    value = value != is_flipped;
    return finish_control(label, tip, changed || is_flipped);
}

bool layer_mask(const char* label, LayerMask& mask, std::span<const std::string> names) {
    constexpr std::string_view tip = "Only objects on these layers count.";
    row_label(label, tip);
    const LayerMask before = mask;
    const std::string summary = mask == all_layers       ? "All"
                                : mask == default_layers ? "All but Ignore Raycast"
                                                         : counted(std::popcount(mask), "layer");
    if (!ImGui::BeginCombo(hidden_id(label).c_str(), summary.c_str(), ImGuiComboFlags_HeightLarge))
        return finish_control(label, tip, false);
    if (button("All", {}, Emphasis::plain, -0.5F)) mask = all_layers;
    ImGui::SameLine();
    if (button("No layers", {}, Emphasis::plain, -0.5F)) mask = 0;
    for (int i = 0; i < layer_count; ++i) {
        bool on = (mask >> i & 1) != 0;
        if (toggle(hidden_id(std::to_string(i)).c_str(), on)) mask ^= 1U << i;
        ImGui::SameLine();
        text(layer_name(i, names));
    }
    ImGui::EndCombo();
    return mask != before;
}

bool layer(const char* label, int& value, std::span<const std::string> names) {
    row_label(label);
    const int before = value;
    if (!ImGui::BeginCombo(hidden_id(label).c_str(), replace_all(layer_name(value, names), "##", "# #").c_str()))
        return finish_control(label, {}, false);
    for (int i = 0; i < layer_count; ++i) {
        if (selectable(layer_name(i, names), i == value)) value = i;
    }
    ImGui::EndCombo();
    return value != before;
}

bool pick(const char* label, std::string& value, std::span<const std::string> names, std::string_view blank) {
    row_label(label);
    return bare_pick(label, value, names, blank);
}

bool bare_pick(const char* id, std::string& value, std::span<const std::string> names, std::string_view blank,
               std::string_view tip) {
    const auto shown = [&](const std::string& name) { return name.empty() ? std::string(blank) : name; };
    Theme::current().want_glyphs(value);
    if (!ImGui::BeginCombo(hidden_id(id).c_str(), replace_all(shown(value), "##", "# #").c_str(),
                           ImGuiComboFlags_HeightLarge))
        return finish_control(id, tip, false);
    const std::string before = value;
    for (std::size_t i = 0; i < names.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (selectable(shown(names[i]), names[i] == before)) value = names[i];
        if (names[i] == before && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return value != before;
}

bool named_toggle(std::string_view name, bool& value) {
    ImGui::PushID(name.data(), name.data() + name.size());
    ImGui::BeginGroup();
    bool changed = toggle("##named", value);
    ImGui::SameLine();
    text(name);
    if (ImGui::IsItemClicked()) {
        value = !value;
        changed = true;
    }
    ImGui::EndGroup();
    ImGui::PopID();
    expose(name);
    return changed;
}

bool length_field(const char* id, double& metres, const char* blank) {
    const std::string shown = metres > 0 ? format_metres(metres) : "";
    std::string text = shown;
    ImGui::InputTextWithHint(fmt::format("##{}", id).c_str(), blank, &text, ImGuiInputTextFlags_AutoSelectAll);
    finish_control(id, {}, false);
    Theme& theme = Theme::current();
    if (theme.records) theme.texts.push_back(shown);
    // A click on another control ends the typing before this control is drawn, so the text is kept.
    if (ImGui::IsItemActive() || text != shown) theme.typed_length = text;
    if (!ImGui::IsItemDeactivated() || theme.escape_pressed || theme.typed_length == shown) return false;
    const std::optional<double> entered = typed_length(theme.typed_length, shown);
    metres = entered.value_or(metres);
    return entered.has_value();
}

SliderResult length_slider(const char* id, double& metres, Range range) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(14));
    ImGui::InvisibleButton(id, size);
    expose(id);
    const float radius = px(6);
    const float travel = std::max(size.x - 2 * radius, 1.0F);
    const double span = std::log(range.high / range.low);
    const SliderResult slid{ImGui::IsItemActive(), ImGui::IsItemDeactivated()};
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
