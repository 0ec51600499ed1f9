#include "app/shell/panels.hpp"

namespace hitlab {

ui::Content BottomDock::lay_out(Context& context, Rect& area, Settings& settings, std::vector<Page> pages) {
    const Rect bar = ui::cut(area, ui::Side::bottom, ui::px(29));
    const auto shown = static_cast<std::size_t>(std::ranges::find(pages, open_, &Page::title) - pages.begin());
    Rect room;
    if (shown < pages.size())
        room = ui::split(area, ui::Side::bottom,
                         pages[shown].is_tall ? settings.tall_bottom_height : settings.bottom_height, "bottom", 0.7);
    return [this, &context, pages = std::move(pages), shown, bar, room] {
        ui::pane("Dock", bar, {6, 4}, ui::bar_color, [&] {
            for (const Page& page : pages) {
                if (&page != pages.data()) ImGui::SameLine(0, ui::px(3));
                const bool is_open = page.title == open_;
                ImGui::PushStyleColor(ImGuiCol_Button, ui::packed(rgb(0, 0)));
                const std::string label = fmt::format("{}{}###{}", page.title, page.remark, page.title);
                if (ui::button(label.c_str(), is_open ? "Click to close it." : "",
                               is_open ? ui::Emphasis::chosen : ui::Emphasis::plain)) {
                    open_ = is_open ? "" : page.title;
                    context.redraw_in(0);
                }
                ImGui::PopStyleColor();
                ui::expose(page.title);
            }
        });
        if (shown < pages.size())
            ui::pane(("Page " + pages[shown].title).c_str(), room, {10, 6}, ui::panel_color,
                     [&] { ui::searchable(pages[shown].title, pages[shown].content); });
    };
}

}  // namespace hitlab
