#pragma once

#include <optional>
#include <span>

#include "app/ui/theme.hpp"
#include "core/query/world.hpp"

// The controls that panels are made of. One with a label takes a row, with the label on the left. Each returns whether
// the user changed it. Text is always shown as it is, whatever characters it holds.

namespace hitlab::ui {

void text(std::string_view text, Color color = palette::text);
/// Wrapped.
void note(std::string_view text, Color color = palette::muted);
void strong(std::string_view text, Color color = palette::text);
/// At the right edge of the line or cell.
void text_right(std::string_view text, Color color = palette::text);
/// With a rule above, unless it comes first.
void heading(std::string_view title);
/// A heading that folds away what follows it. True while it is open.
bool section(const char* title, bool open_at_first = false);
void figure(std::string_view label, std::string_view value, std::string_view tip = {});
void swatch(Color color);

/// The start of `text` with an ellipsis, if it is wider than `width`.
std::string shortened(std::string_view text, float width);

/// For the last item, after the mouse has rested on it.
void tooltip(std::string_view tip);
/// Names the last item, for programs that drive the window.
void expose(std::string_view name);

/// Starts a row: the next control fills the rest of it.
void row_label(std::string_view label, std::string_view tip = {});

struct Range {
    double low = -1e15;
    double high = 1e15;
};

/// Drag it, or double-click and type. Without a `step` for each pixel, it moves in proportion to its value.
bool number(const char* label, double& value, std::string_view unit, Range range, std::string_view tip = {},
            double step = 0);
bool integer(const char* label, int& value, int low, int high, std::string_view tip = {}, float step = 0);
bool slider(const char* label, int& value, int low, int high, std::string_view tip = {}, bool logarithmic = false);
bool slider(const char* label, double& value, Range range, const char* format, std::string_view tip = {});
/// As in ImGui, what follows "##" in its label only tells it from others.
bool vector(const char* label, Vec3& value, double step, std::string_view tip = {});
bool text_field(const char* label, std::string& value, const char* placeholder = "");
bool toggle(const char* label, bool& value, std::string_view tip = {});
bool layer_mask(const char* label, LayerMask& mask, std::span<const std::string> names);
bool layer(const char* label, int& value, std::span<const std::string> names);
/// One of some names, from a list that drops down. An empty name is shown as `blank`.
bool pick(const char* label, std::string& value, std::span<const std::string> names, std::string_view blank = {});

enum class Emphasis : std::uint8_t { plain, chosen, disabled };

/// A `width` of 0 fits the label, and a negative one is that share of the row.
bool button(const char* label, std::string_view tip = {}, Emphasis emphasis = Emphasis::plain, float width = 0);
inline Emphasis enabled_if(bool condition) {
    return condition ? Emphasis::plain : Emphasis::disabled;
}
/// A row of a list.
bool selectable(std::string_view label, bool selected, ImGuiSelectableFlags flags = 0);
bool menu_item(std::string_view label, const char* shortcut = nullptr, bool checked = false, bool enabled = true);
/// A button that fills the rest of the row, with a popup below it. If true, end that with ImGui::EndPopup().
bool begin_drop_down(const char* id, std::string_view label, bool chosen, std::string_view tip = {});
bool begin_menu(const char* label, bool enabled = true);
bool begin_tab(const char* label, bool bring_forward = false);

/// Two tabs across the row, for two pages of one panel.
void segments(bool& is_second, const char* first, const char* second);

struct Choice {
    const char* label;
    std::string_view tip;
};

/// Buttons that share the row evenly, `columns` to a row, or all in one. Returns the one that was pressed.
std::optional<int> choices(std::span<const Choice> options, int chosen, int columns = 0);

/// The same in one row, in which a longer label gets a wider button.
std::optional<int> choice_row(std::span<const Choice> options, int chosen);

template <class Enum>
bool choice(Enum& value, std::initializer_list<Choice> options, int columns = 0) {
    const std::optional<int> pressed = choices(options, static_cast<int>(value), columns);
    if (pressed) value = static_cast<Enum>(*pressed);
    return pressed.has_value();
}

/// A scrolling table whose header stays. A column's width is in points; 0 shares what is left.
bool begin_table(const char* id, std::initializer_list<std::pair<const char*, double>> columns, float height = 0);
void cell(std::string_view value, Color color = palette::text);
void cell_right(std::string_view value, Color color = palette::text);

/// Calls `draw_row(index)` for those of `count` rows of equal height that are in view.
template <class DrawRow>
void visible_rows(std::size_t count, const DrawRow& draw_row) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            draw_row(static_cast<std::size_t>(i));
            ImGui::PopID();
        }
    }
}

/// "(1.25, 0, -3.5)", with as many digits as suit a thing of this size.
std::string format_point(const Vec3& point, double size = 1);

}  // namespace hitlab::ui
