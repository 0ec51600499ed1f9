#include "app/ui/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <bit>

#include "core/base/text.hpp"

namespace hitlab::ui {
namespace {

constexpr double label_points = 92;

/// An ImGui id that shows nothing.
std::string hidden_id(std::string_view label) {
    return fmt::format("##{}", label);
}

std::string layer_name(int layer, std::span<const std::string> names) {
    if (layer < std::ssize(names) && !names[layer].empty()) return fmt::format("{}  {}", layer, names[layer]);
    return layer == 0 ? "0  Default" : layer == ignore_raycast_layer ? "2  Ignore Raycast" : std::to_string(layer);
}

bool finish_row(const char* label, std::string_view tip, bool changed) {
    expose(label);
    tooltip(tip);
    return changed;
}

/// ImGui would also break a line after a full stop, as in "17.4 cm". It still breaks a word that is wider than a line.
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

/// So that it fits a third of a row.
const char* format_of_component(double value) {
    if (value != 0 && std::abs(value) < 0.001) return "%.2g";
    return std::abs(value) < 1e3 ? "%.4g" : "%.8g";
}

/// Typing can go past a drag's limits, and can enter what is not a number.
bool keep_within(double& value, double before, Range range) {
    value = std::isnan(value) ? before : std::clamp(value, range.low, range.high);
    return value != before;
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
    ImGui::Separator();
    ImGui::PushFont(Theme::current().bold);
    const bool open = ImGui::TreeNodeEx(title, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                                                   (open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ImGui::PopFont();
    expose(title);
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

void tooltip(std::string_view tip) {
    const bool hovered = Theme::current().tooltips_by_place
                             ? ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax())
                             : ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled);
    if (tip.empty() || !hovered || ImGui::IsAnyItemActive()) return;
    if (Theme::current().mouse_rest < Theme::tooltip_delay) return;
    // After a click it would cover what the click did, so it waits for the mouse to move on.
    const ImGuiIO& io = ImGui::GetIO();
    if (io.MousePos.x == io.MouseClickedPos[0].x && io.MousePos.y == io.MouseClickedPos[0].y) return;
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
    return finish_row(label, tip, keep_within(value, before, range));
}

bool integer(const char* label, int& value, int low, int high, std::string_view tip, float step) {
    row_label(label, tip);
    const float speed = step > 0 ? step : std::max(0.1F, std::abs(static_cast<float>(value)) * 0.01F);
    return finish_row(
        label, tip,
        ImGui::DragInt(hidden_id(label).c_str(), &value, speed, low, high, "%d", ImGuiSliderFlags_AlwaysClamp));
}

bool slider(const char* label, int& value, int low, int high, std::string_view tip, bool logarithmic) {
    row_label(label, tip);
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    return finish_row(label, tip, ImGui::SliderInt(hidden_id(label).c_str(), &value, low, high, "%d", flags));
}

bool slider(const char* label, double& value, Range range, const char* format, std::string_view tip) {
    row_label(label, tip);
    const double before = value;
    ImGui::SliderScalar(hidden_id(label).c_str(), ImGuiDataType_Double, &value, &range.low, &range.high, format);
    return finish_row(label, tip, value != before && keep_within(value, before, range));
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
        finish_row(name.c_str(), tip, false);
    }
    return changed;
}

bool text_field(const char* label, std::string& value, const char* placeholder) {
    Theme::current().want_glyphs(value);
    return finish_row(label, {}, ImGui::InputTextWithHint(hidden_id(label).c_str(), placeholder, &value));
}

bool toggle(const char* label, bool& value, std::string_view tip) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(1), px(1)});
    const bool changed = ImGui::Checkbox(label, &value);
    ImGui::PopStyleVar();
    return finish_row(label, tip, changed);
}

bool layer_mask(const char* label, LayerMask& mask, std::span<const std::string> names) {
    constexpr std::string_view tip = "Only objects on these layers count.";
    row_label(label, tip);
    const LayerMask before = mask;
    const std::string summary = mask == all_layers       ? "All"
                                : mask == default_layers ? "All but Ignore Raycast"
                                                         : counted(std::popcount(mask), "layer");
    if (!ImGui::BeginCombo(hidden_id(label).c_str(), summary.c_str(), ImGuiComboFlags_HeightLarge))
        return finish_row(label, tip, false);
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
        return finish_row(label, {}, false);
    for (int i = 0; i < layer_count; ++i) {
        if (selectable(layer_name(i, names), i == value)) value = i;
    }
    ImGui::EndCombo();
    return value != before;
}

bool pick(const char* label, std::string& value, std::span<const std::string> names, std::string_view blank) {
    const auto shown = [&](const std::string& name) { return name.empty() ? std::string(blank) : name; };
    row_label(label);
    Theme::current().want_glyphs(value);
    if (!ImGui::BeginCombo(hidden_id(label).c_str(), replace_all(shown(value), "##", "# #").c_str()))
        return finish_row(label, {}, false);
    const std::string before = value;
    visible_rows(names.size(), [&](std::size_t i) {
        if (selectable(shown(names[i]), names[i] == before)) value = names[i];
    });
    ImGui::EndCombo();
    return value != before;
}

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
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    ImGui::PopStyleColor(chosen ? 2 : 0);
    return finish_row(label, tip, pressed);
}

bool selectable(std::string_view label, bool selected, ImGuiSelectableFlags flags) {
    Theme::current().want_glyphs(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(label.data(), label.data() + label.size());
    const bool pressed = ImGui::Selectable("##row", selected, flags);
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

bool begin_drop_down(const char* id, std::string_view label, bool chosen, std::string_view tip) {
    const std::string shown = fmt::format("{}   ###{}", label, id);
    if (button(shown.c_str(), tip, chosen ? Emphasis::chosen : Emphasis::plain, ImGui::GetContentRegionAvail().x))
        ImGui::OpenPopup(id);
    expose(id);
    const ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const ImVec2 tip_of_arrow(box.Max.x - px(11), box.GetCenter().y + px(2.5));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip_of_arrow, {tip_of_arrow.x - px(4), tip_of_arrow.y - px(5)},
                                                  {tip_of_arrow.x + px(4), tip_of_arrow.y - px(5)},
                                                  ImGui::GetColorU32(ImGuiCol_Text));
    if (!ImGui::IsPopupOpen(id)) return false;
    // It opens toward the middle of the window, where there is room.
    const bool opens_up = box.Min.y > 0.6F * ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({box.Min.x, opens_up ? box.Min.y - px(2) : box.Max.y + px(2)}, ImGuiCond_Always,
                            {0, opens_up ? 1.0F : 0.0F});
    ImGui::SetNextWindowSize({box.GetWidth(), 0});
    if (!ImGui::BeginPopup(id)) return false;
    if (Theme::current().escape_pressed) ImGui::CloseCurrentPopup();
    return true;
}

bool begin_menu(const char* label, bool enabled) {
    const bool open = ImGui::BeginMenu(label, enabled);
    if (!open) expose(label);
    return open;
}

bool begin_tab(const char* label, bool bring_forward) {
    const bool open = ImGui::BeginTabItem(label, nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0);
    expose(label);
    return open;
}

void segments(bool& is_second, const char* first, const char* second) {
    const float width = std::max(ImGui::GetContentRegionAvail().x / 2, 1.0F);
    for (const bool side : {false, true}) {
        if (side) ImGui::SameLine(0, 0);
        const bool is_open = side == is_second;
        ImGui::PushStyleColor(ImGuiCol_Button, packed(rgb(0, 0)));
        ImGui::PushStyleColor(ImGuiCol_Text, packed(is_open ? palette::text : palette::muted));
        ImGui::PushFont(Theme::current().bold);
        if (button(side ? second : first, {}, Emphasis::plain, width)) is_second = side;
        ImGui::PopFont();
        ImGui::PopStyleColor(2);
        const ImVec2 end = ImGui::GetItemRectMax();
        ImGui::GetWindowDrawList()->AddRectFilled({end.x - width, end.y - px(is_open ? 2 : 1)}, end,
                                                  packed(is_open ? palette::accent : line_color));
    }
}

std::optional<int> choices(std::span<const Choice> options, int chosen, int columns) {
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

bool begin_table(const char* id, std::initializer_list<std::pair<const char*, double>> columns, float height) {
    if (!ImGui::BeginTable(id, static_cast<int>(columns.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX, {0, height}))
        return false;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [title, width] : columns) {
        ImGui::TableSetupColumn(
            title, width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch, px(width));
    }
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    // A title that starts with a space belongs to a column of numbers, and stands at its right.
    for (const auto& [title, width] : columns)
        title[0] == ' ' ? cell_right(title + 1, palette::muted) : cell(title, palette::muted);
    return true;
}

void cell(std::string_view value, Color color) {
    ImGui::TableNextColumn();
    text(value, color);
}

void cell_right(std::string_view value, Color color) {
    ImGui::TableNextColumn();
    text_right(value, color);
}

std::string format_point(const Vec3& point, double size) {
    const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(std::max(size, 1e-9)))), 0, 9);
    const Vec3 shown = round(point * std::pow(10.0, decimals)) / std::pow(10.0, decimals) + 0.0;
    return fmt::format("({0:.{3}f}, {1:.{3}f}, {2:.{3}f})", shown.x, shown.y, shown.z, decimals);
}

}  // namespace hitlab::ui
