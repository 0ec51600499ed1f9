#pragma once

#include "app/ui/labels.hpp"

// Tables, and lists of any length.

namespace hitlab::ui {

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
