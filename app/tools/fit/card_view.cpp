#include "app/tools/fit/card_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Pushes a tighter item spacing for the card's rows. The caller pops it.
void begin_card_lines() {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(6), ui::px(4)});
}

/// Draws a check mark at the start of a line, or leaves space for one.
void put_mark(std::optional<CheckVerdict> mark) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetTextLineHeight();
    if (mark) draw_check_mark(*mark, {corner.x, corner.y}, side);
    ImGui::Dummy({side, side});
    ImGui::SameLine(0, ui::px(5));
}

/// Returns whether the row was clicked.
bool draw_card_row(const CardRow& row, bool is_explained) {
    const bool fails = row.verdict == CheckVerdict::failed;
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::PushID(row.name.data(), row.name.data() + row.name.size());
    const bool clicked = row.place && ImGui::Selectable("##check");
    ImGui::PopID();
    if (row.place) ui::expose(fmt::format("check {}", row.name));
    ImGui::SetCursorPos(start);
    ImGui::BeginGroup();
    put_mark(row.verdict);
    ui::text(row.name, fails ? palette::text : palette::muted);
    ImGui::SameLine();
    const Color plain = row.verdict == CheckVerdict::passed ? palette::text : palette::muted;
    ui::text_right(ui::shortened(row.value, ImGui::GetContentRegionAvail().x), fails ? ops::failure_color : plain);
    ImGui::EndGroup();
    if (!is_explained) ui::tooltip(row.sentence + (row.place ? " Click to see where." : ""));
    if (is_explained) {
        put_mark(std::nullopt);
        ui::note(row.sentence);
    }
    return clicked;
}

}  // namespace

void draw_check_mark(CheckVerdict mark, const glm::vec2& corner, float side) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return ImVec2(corner.x + x * side, corner.y + y * side); };
    const auto stroke = [&](std::initializer_list<ImVec2> points, Color color) {
        list.AddPolyline(points.begin(), static_cast<int>(points.size()), ui::packed(color), 0, side / 8);
    };
    if (mark == CheckVerdict::not_applicable) return stroke({at(0.3F, 0.5F), at(0.7F, 0.5F)}, palette::muted);
    const bool passes = mark == CheckVerdict::passed;
    list.AddCircleFilled(at(0.5F, 0.5F), 0.47F * side, ui::packed(passes ? palette::good : ops::failure_color));
    if (passes) return stroke({at(0.27F, 0.52F), at(0.44F, 0.68F), at(0.73F, 0.34F)}, palette::ink);
    stroke({at(0.31F, 0.31F), at(0.69F, 0.69F)}, palette::ink);
    stroke({at(0.69F, 0.31F), at(0.31F, 0.69F)}, palette::ink);
}

void draw_card_verdict(const ReportCard& card) {
    ui::strong(card.verdict(), card.failures().empty() ? palette::good : ops::failure_color);
}

std::optional<CardRow> draw_card_rows(const ReportCard& card, bool only_failures, std::string_view explained) {
    const std::vector<CardRow> failures = card.failures();
    if (!failures.empty() && std::ranges::count(failures, explained, &CardRow::name) == 0) explained = failures[0].name;
    std::optional<CardRow> clicked;
    begin_card_lines();
    for (const CardRow& row : only_failures ? failures : card.rows) {
        const bool is_explained = !only_failures && row.verdict == CheckVerdict::failed && row.name == explained;
        if (draw_card_row(row, is_explained)) clicked = row;
    }
    ImGui::PopStyleVar();
    return clicked;
}

void draw_card_figures(const ColliderPtr& collider, const Score& score) {
    begin_card_lines();
    put_mark(std::nullopt);
    const std::string parts = describe_parts(collider);
    ui::figure("Parts", ui::shortened(parts, ImGui::GetContentRegionAvail().x - ui::px(44)), parts);
    put_mark(std::nullopt);
    ui::figure("Shots that agree", fmt::format("{:.1f}%", 100 * score.agreement),
               fmt::format("Of random lines that hit the model or the collider, the share that hit both at nearly the "
                           "same place. {:.1f}% hit the collider early, and {:.1f}% late or never.",
                           100 * score.phantom, 100 * score.leak));
    ImGui::PopStyleVar();
}

bool offer_millimetres(double longest_side, float button_width) {
    ui::note(
        fmt::format("This model is {} across. It looks as if it were in millimetres.", format_metres(longest_side)),
        palette::warning);
    return ui::button("Read it as millimetres",
                      fmt::format("It is then {} across.", format_metres(longest_side / 1000)), ui::Emphasis::plain,
                      button_width);
}

}  // namespace hitlab
