#include "app/ui/table.hpp"

namespace hitlab::ui {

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
    // A title that starts with a space belongs to a column of numbers, and is right-aligned.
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

}  // namespace hitlab::ui
