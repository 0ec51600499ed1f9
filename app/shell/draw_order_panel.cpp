#include "app/shell/panels.hpp"
#include "app/shell/viewport.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {

void draw_draw_order(Viewport& viewport) {
    const std::vector<DrawCall>& calls = viewport.frame().calls;
    const auto count = static_cast<int>(calls.size());
    Replay& replay = viewport.replay;
    int shown = std::min(count, static_cast<int>(replay.calls.value_or(count)));
    if (ui::slider("Replay", shown, 0, count, "Stops the frame after this many draw calls."))
        replay.calls = shown < count ? std::optional<std::size_t>(shown) : std::nullopt;

    if (!ui::begin_table("calls", {{" Call", 26},
                                   {"Draws", 0},
                                   {" Order", 36},
                                   {" Queue", 44},
                                   {"State", 170},
                                   {"Not batched because", 150}}))
        return;
    ui::visible_rows(calls.size(), [&](std::size_t index) {
        const DrawItem& item = calls[index].item;
        const bool is_drawn = index < static_cast<std::size_t>(shown);
        const Color color = is_drawn ? palette::text : faded(palette::muted, 0.6);
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        const bool is_last = replay.calls == index + 1;
        if (ui::selectable(std::to_string(index + 1), is_last, ImGuiSelectableFlags_SpanAllColumns))
            replay.calls = is_last ? std::nullopt : std::optional(index + 1);
        ui::expose(fmt::format("call {}", index + 1));
        if (ImGui::IsItemHovered()) replay.highlighted = index;
        ui::cell(item.mesh && item.count > 1 ? fmt::format("{} × {}", item.name, item.count) : item.name, color);
        ui::cell_right(std::to_string(item.sorting_order), color);
        ui::cell_right(std::to_string(item.queue), color);
        ui::cell(describe(item.state), is_drawn ? palette::muted : color);
        ui::cell(calls[index].reason, is_drawn ? palette::muted : color);
    });
    ImGui::EndTable();
}

}  // namespace hitlab
