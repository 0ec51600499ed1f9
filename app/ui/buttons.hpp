#pragma once

#include <optional>
#include <span>

#include "app/ui/tooltip.hpp"

// Controls that are pressed: buttons and rows of them, menus and tabs.

namespace hitlab::ui {

enum class Emphasis : std::uint8_t { plain, chosen, disabled };

/// A `width` of 0 fits the label, and a negative one is that share of the row.
bool button(const char* label, std::string_view tip = {}, Emphasis emphasis = Emphasis::plain, float width = 0);
inline Emphasis enabled_if(bool condition) {
    return condition ? Emphasis::plain : Emphasis::disabled;
}
/// Draws a row of a list.
bool selectable(std::string_view label, bool selected, ImGuiSelectableFlags flags = 0);
bool menu_item(std::string_view label, const char* shortcut = nullptr, bool checked = false, bool enabled = true);
/// Draws a button that fills the rest of the row and opens a popup. If it returns true, call ImGui::EndPopup().
bool begin_drop_down(const char* id, std::string_view label, bool chosen, std::string_view tip = {});
bool begin_menu(const char* label, bool enabled = true);
bool begin_tab(const char* label, bool bring_forward = false);

/// Draws two tabs across the row, for two pages of one panel.
void segments(bool& is_second, const char* first, const char* second);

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

}  // namespace hitlab::ui
