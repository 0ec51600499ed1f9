#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {

void draw_hit_log(const HitLog& log, Document& document) {
    const auto& rows = log.rows();
    if (!ui::begin_table("hits", {{"Click", 30},
                                  {"Query", 72},
                                  {" Hit", 22},
                                  {"Object", 0},
                                  {" Distance", 60},
                                  {"Point, m", 165},
                                  {"Collider", 0},
                                  {" Time", 52}}))
        return;
    ui::visible_rows(rows.size(), [&](std::size_t index) {
        const HitLog::Row& row = rows[index];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        const ObjectId object = row.hit ? row.hit->object : no_object;
        if (ui::selectable(std::to_string(row.click + 1), document.is_selected(object),
                           ImGuiSelectableFlags_SpanAllColumns))
            document.select({object});
        ui::expose(fmt::format("hit {}", index));
        ui::cell(row.query, palette::muted);
        ui::cell_right(row.hit ? std::to_string(row.rank + 1) : "");
        ui::cell(row.hit ? row.object : "no hit", row.hit ? palette::text : palette::muted);
        if (!row.part.empty()) {
            ImGui::SameLine();
            ui::strong(row.part, palette::selection);
        }
        ui::cell_right(row.hit ? format_metres(row.hit->distance) : "");
        ui::cell(row.hit ? ui::format_point(row.hit->point, row.hit->distance) : "");
        ui::cell(row.collider);
        ui::cell_right(format_seconds(row.seconds));
    });
    ImGui::EndTable();
}

}  // namespace hitlab
