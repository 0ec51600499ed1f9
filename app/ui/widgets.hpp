#pragma once

#include <functional>
#include <optional>
#include <span>

#include "app/ui/theme.hpp"
#include "core/base/math.hpp"
#include "core/query/world.hpp"
#include "core/view/draw/screen_shapes.hpp"

// The controls that panels are built from.

namespace hitlab::ui {

// Tooltips, and the names by which programs that drive the window find its controls.

/// Shows a tooltip for the last item, once the mouse has rested on it.
void tooltip(std::string_view tip);
/// Names the last item, for programs that drive the window.
void expose(std::string_view name);
/// Names a place in the window, such as a handle in the viewport.
void expose_at(std::string_view name, const glm::vec2& place);
/// Calls expose() and tooltip(), lists the control for the search, and returns `changed`.
bool finish_control(const char* label, std::string_view tip, bool changed);
/// Returns true once, when the search has chosen the last item, and scrolls to it.
bool is_summoned(std::string_view label);

using Content = std::function<void()>;

/// Draws controls that the search for commands finds under the name `page`.
void searchable(std::string_view page, const Content& content);
/// Returns the enabled controls of searchable content, without showing it.
std::vector<ControlEntry> controls_of(const Content& content);

// Text in panels. It is always shown as it is, whatever characters it holds.

void text(std::string_view text, Color color = palette::text);
/// Draws wrapped text.
void note(std::string_view text, Color color = palette::muted);
void strong(std::string_view text, Color color = palette::text);
/// Draws text at the right edge of the line or cell.
void text_right(std::string_view text, Color color = palette::text);
/// Draws a title with a separator above it, unless it comes first.
void heading(std::string_view title);
/// Draws a collapsible heading. Returns true while it is open.
bool section(const char* title, bool open_at_first = false);
void figure(std::string_view label, std::string_view value, std::string_view tip = {});
void swatch(Color color);

/// Returns `text`, cut short with an ellipsis if it is wider than `width`.
std::string shortened(std::string_view text, float width);

/// Formats a point as "(1.25, 0, -3.5)", with as many digits as suit an object of this size.
std::string format_point(const Vec3& point, double size = 1);

// Controls that are pressed: buttons and rows of them, menus and tabs.

enum class Emphasis : std::uint8_t { plain, chosen, disabled };

/// A `width` of 0 fits the label, and a negative one is that share of the row.
bool button(const char* label, std::string_view tip = {}, Emphasis emphasis = Emphasis::plain, float width = 0);
inline Emphasis enabled_if(bool condition) {
    return condition ? Emphasis::plain : Emphasis::disabled;
}
/// Draws a row of a list. A `width` of 0 fills the row.
bool selectable(std::string_view label, bool selected, ImGuiSelectableFlags flags = 0, float width = 0);
bool menu_item(std::string_view label, const char* shortcut = nullptr, bool checked = false, bool enabled = true);
/// Draws a button that opens a popup. A `width` of 0 fills the rest of the row. If it returns true, call
/// ImGui::EndPopup().
bool begin_drop_down(const char* id, std::string_view label, bool chosen, std::string_view tip = {}, float width = 0);
bool begin_menu(const char* label, bool enabled = true);

/// Closes the open menus and drop-down lists, but no dialog.
void close_menus();
/// Begins a modal dialog in the middle of the window. Sizes are in points, and a height of 0 fits the content.
bool begin_dialog(const char* title, bool opens, double width, double height = 0);

struct Choice {
    const char* label;
    std::string_view tip;
};

/// Draws buttons of equal width, `columns` to a row or all in one. Returns the index of the one that was pressed.
std::optional<int> choices(std::span<const Choice> options, int chosen, int columns = 0);

/// Draws buttons in one row, each with a width that suits its label. Returns the index of the one that was pressed.
std::optional<int> choice_row(std::span<const Choice> options, int chosen);

template <class Enum>
bool choice(Enum& value, std::initializer_list<Choice> options, int columns = 0) {
    const std::optional<int> pressed = choices(options, static_cast<int>(value), columns);
    if (pressed) value = static_cast<Enum>(*pressed);
    return pressed.has_value();
}

// Controls that edit a value. One with a label takes a row, with the label on the left. Each returns whether the user
// changed it.

/// Starts a row: the next control fills the rest of it.
void row_label(std::string_view label, std::string_view tip = {});

struct Range {
    double low = -1e15;
    double high = 1e15;
};

/// Draws a number to drag, or to double-click and type. Without a `step` per pixel, it moves in proportion to its
/// value.
bool number(const char* label, double& value, std::string_view unit, Range range, std::string_view tip = {},
            double step = 0);
bool integer(const char* label, int& value, int low, int high, std::string_view tip = {}, float step = 0);
bool slider(const char* label, int& value, int low, int high, std::string_view tip = {}, bool logarithmic = false);
bool slider(const char* label, double& value, Range range, const char* format, std::string_view tip = {});
/// As in ImGui, what follows "##" in the label is a hidden id.
bool vector(const char* label, Vec3& value, double step, std::string_view tip = {});
bool text_field(const char* label, std::string& value, const char* placeholder = "");
bool toggle(const char* label, bool& value, std::string_view tip = {});
bool layer_mask(const char* label, LayerMask& mask, std::span<const std::string> names);
bool layer(const char* label, int& value, std::span<const std::string> names);
/// Draws a drop-down list of names. An empty name is shown as `blank`.
bool pick(const char* label, std::string& value, std::span<const std::string> names, std::string_view blank = {});
/// Draws a drop-down list of names without a row or a visible label.
bool bare_pick(const char* id, std::string& value, std::span<const std::string> names, std::string_view blank,
               std::string_view tip = {});
/// Draws a checkbox whose label is user data, and so may contain any character.
bool named_toggle(std::string_view name, bool& value);

// Controls for a positive length in metres, for settings whose change starts slow work.

/// Draws a field that shows a suitable unit, or `blank` for 0, and accepts "5 mm" or "0.2in". A bare number keeps the
/// unit shown. Returns true once typing has ended with another length.
bool length_field(const char* id, double& metres, const char* blank);

struct SliderResult {
    bool moved = false;
    bool released = false;
};

/// Draws a slim logarithmic slider across the row. It rounds lengths to two digits.
SliderResult length_slider(const char* id, double& metres, Range range);

/// Edits a rotation as Euler angles in degrees, about Z, then X, then Y, as Unity's inspector does.
class RotationField {
public:
    /// Returns true if the user changed the rotation.
    bool edit(const char* label, Mat3& axes);

private:
    /// The angles as last shown. Many angles give one rotation, and they must not jump while they are dragged.
    Vec3 degrees_{0};
};

// Layout of the window's regions. Rectangles are in ImGui's units.

enum class Side : std::uint8_t { left, top, right, bottom };

/// Takes a strip off one side of `area`.
Rect cut(Rect& area, Side side, float size);
/// Takes a strip off `area`, with a splitter that drags `points`. The strip takes at most `max_share` of the area.
Rect split(Rect& area, Side side, double& points, const char* id, double max_share);

/// Draws a fixed region of the window. `padding` is in points.
void pane(const char* id, const Rect& area, const glm::vec2& padding, Color background, const Content& content);

enum class Mouse : std::uint8_t {
    ignored,  ///< Clicks go through to what is below.
    taken,
};

/// Draws a translucent box over the viewport, as high as its content. `pivot` says which of its points is at `place`. A
/// `width` of 0 fits the content. Returns the area that it covers.
Rect overlay(const char* id, const glm::vec2& place, const glm::vec2& pivot, float width, Mouse mouse,
             const Content& content);

struct Tab {
    const char* title;
    Content content;
};

/// Draws tabs that stay in place while their content scrolls. If one has the title `wanted`, it comes to the front and
/// that is cleared. Returns the height that would need no scrolling.
float tabs(const std::vector<Tab>& pages, std::string& wanted);

/// Draws wrapped content with a close button. Returns true if that was pressed.
bool dismissible(const Content& content);

// Tables, and lists of any length.

/// Begins a scrolling table with a fixed header. Column widths are in points, and columns of width 0 share the rest.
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

}  // namespace hitlab::ui
