#include "app/shell/side_panels.hpp"

#include "app/ui/layout.hpp"
#include "app/ui/theme.hpp"

namespace hitlab {

double SidePanels::object_height(const Settings& settings, double total, bool has_selection) const {
    // The object panel shrinks to its tabs and two rows if it has no object to show, or if the tool has taken over its
    // first tab.
    constexpr double tabs_and_two_rows = 90;
    const double preferred = settings.inspector_height;
    double min_height = preferred;
    double max_height = preferred;
    if (settings.panels_by_need) {
        min_height = std::min(preferred, std::max(object_need_, tabs_and_two_rows));
        max_height = std::max(preferred, max_object_need_);
    }
    if (tool_->picks_colliders() || (settings.panels_by_need && !has_selection))
        min_height = std::min(preferred, tabs_and_two_rows);
    return std::clamp(total - tool_need_, min_height, max_height);
}

void SidePanels::draw(Context& context, Tool& tool, Settings& settings, Rect area,
                      const std::function<float()>& object_panel) {
    // The margin below the last row is the rest of the pane's padding, and the splitter.
    constexpr double margin = 8;
    if (std::exchange(tool_, &tool) != &tool) tool_need_ = max_object_need_ = 0;
    const double total = area.size().y / ui::px(1);
    const bool has_selection = context.document.active() != no_object;
    const double shown = object_height(settings, total, has_selection);
    double dragged = shown;
    const Rect below = ui::split(area, ui::Side::bottom, dragged, "object", 0.8);
    if (dragged != shown) {
        settings.inspector_height = dragged;
        settings.panels_by_need = false;
    }

    const glm::vec2 mouse(ImGui::GetMousePos().x, ImGui::GetMousePos().y);
    ui::pane(tool.name(), area, {10, 8}, ui::panel_color, [&] {
        tool.panel(context);
        // A button in the object panel may shorten the tool's panel, and must not then move from under the mouse.
        const double need = ImGui::GetCursorPosY() / ui::px(1) + margin;
        tool_need_ = below.overlaps({mouse, mouse}) ? std::max(tool_need_, need) : need;
    });
    ui::pane("Object", below, {10, 6}, ui::panel_color, [&] { object_need_ = object_panel() / ui::px(1) + margin; });
    max_object_need_ = std::max(max_object_need_, object_need_);
    if (object_height(settings, total, has_selection) != shown) context.redraw_in(0);
}

}  // namespace hitlab
