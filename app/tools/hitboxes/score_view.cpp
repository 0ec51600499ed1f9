#include "app/tools/hitboxes/views.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/draw/screen_shapes.hpp"

namespace hitlab {
namespace {

struct ScoreCurve {
    const char* name;
    double Score::*share;
    Color color;
    const char* tip;
};

/// Phantoms and leaks have the colours of the Gaps view.
constexpr std::array<ScoreCurve, 3> score_curves{
    {{"Agree", &Score::agreement, palette::good,
      "Shots that hit a hitbox where they hit the skin, to within 2% of its size."},
     {"Hit air", &Score::phantom, rgb(0x5aa9ff), "Shots that hit a hitbox too early, or that would have missed."},
     {"Late or never", &Score::leak, rgb(0xff6b6b), "Shots at the skin that hit a hitbox too late, or not at all."}}};

std::string as_percent(double share) {
    return fmt::format("{:.1f}%", 100 * share);
}

void chart_legend(const Score& score) {
    for (const ScoreCurve& curve : score_curves) {
        if (&curve != score_curves.data()) ImGui::SameLine(0, ui::px(10));
        ui::text(fmt::format("{} {:.0f}%", curve.name, 100 * score.*curve.share), curve.color);
        ui::tooltip(curve.tip);
    }
}

}  // namespace

std::optional<ClipTime> score_figures(const HitboxScorer& scorer, const Rig& rig, bool with_zones) {
    const Result<HitboxScore>* found = scorer.overall();
    if (found && !*found) {
        ui::note("Not scored: " + found->error().message, palette::warning);
        return std::nullopt;
    }
    // Keep the rows while the score is being computed, so that nothing below them moves.
    const HitboxScore* overall = found ? &**found : nullptr;
    const bool has_clips = !overall || overall->worst.at.clip >= 0;
    ui::heading(!overall    ? "Scoring…"
                : has_clips ? "Shots over " + counted(overall->clips.size(), "clip")
                            : "Shots at rest");
    for (const ScoreCurve& curve : score_curves)
        ui::figure(curve.name, overall ? as_percent(overall->score.*curve.share) : "", curve.tip);
    if (with_zones)
        ui::figure("Right zone", overall ? as_percent(1 - overall->score.wrong_zone) : "",
                   "Of the shots that hit both, those that name the zone of the skin that they hit.");
    const std::string where =
        overall ? fmt::format("{} at {:.2f} s.", rig.clip_title(overall->worst.at.clip), overall->worst.at.seconds)
                : "";
    const std::string label =
        overall ? fmt::format("Show the worst frame, {}###worst", as_percent(overall->worst.score.agreement))
                : "Show the worst frame###worst";
    const bool pressed = ui::button(label.c_str(), where, ui::enabled_if(overall), -1);
    ui::expose("Worst frame");
    return pressed && overall ? std::optional(overall->worst.at) : std::nullopt;
}

std::optional<ClipTime> score_table(const HitboxScore& overall, const Rig& rig, int current_clip) {
    if (!ui::begin_table("clips", {{"Clip", 0}, {" Agree", 42}, {" Late", 36}, {" Worst", 42}})) return std::nullopt;
    std::vector<ClipScore> rows = overall.clips;
    std::ranges::stable_sort(rows, {}, [](const ClipScore& row) { return row.worst.score.agreement; });
    std::optional<ClipTime> clicked;
    ui::visible_rows(rows.size(), [&](std::size_t index) {
        const auto& [score, worst] = rows[index];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (ui::selectable(rig.clip_title(worst.at.clip), worst.at.clip == current_clip,
                           ImGuiSelectableFlags_SpanAllColumns))
            clicked = worst.at;
        ui::expose(fmt::format("clip row {}", index));
        ui::tooltip(fmt::format("{}. Click for its worst frame, at {:.2f} s.", rig.clip_title(worst.at.clip),
                                worst.at.seconds));
        ui::cell_right(as_percent(score.agreement));
        ui::cell_right(as_percent(score.leak));
        ui::cell_right(as_percent(worst.score.agreement));
    });
    ImGui::EndTable();
    return clicked;
}

std::optional<ClipTime> clip_chart(std::span<const FrameScore> frames, const ClipTime& now) {
    assert(!frames.empty());
    const double length = frames.back().at.seconds;
    chart_legend(std::ranges::min(frames, {}, [&](const FrameScore& frame) {
                     return std::abs(frame.at.seconds - now.seconds);
                 }).score);

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, ui::px(80)),
                      std::max(ImGui::GetContentRegionAvail().y, ui::px(40)));
    ImGui::InvisibleButton("chart", size);
    ui::expose("Chart");
    const float text_height = ImGui::GetTextLineHeight();
    const Rect area{{corner.x + ui::px(36), corner.y + text_height / 2},
                    {corner.x + size.x - ui::px(4), corner.y + size.y - text_height / 2}};
    // The vertical axis covers the data in steps of five percent.
    const auto [worst, best] =
        std::ranges::minmax(frames, {}, [](const FrameScore& frame) { return frame.score.agreement; });
    const int low = 5 * std::clamp(static_cast<int>(20 * worst.score.agreement - 0.1), 0, 18);
    const int high = std::clamp(5 * static_cast<int>(20 * best.score.agreement + 1.1), low + 10, 100);
    const auto place = [&](double seconds, double percent) {
        const glm::vec2 share(length > 0 ? seconds / length : 0.5, (percent - low) / (high - low));
        return ImVec2(glm::mix(area.min.x, area.max.x, share.x), glm::mix(area.max.y, area.min.y, share.y));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    int step = 5;
    while (area.size().y * static_cast<float>(step) < 1.2F * text_height * static_cast<float>(high - low) &&
           step < high - low)
        step += 5;
    for (int percent = low; percent <= high; percent += step) {
        const float y = place(0, percent).y;
        list.AddLine({area.min.x, y}, {area.max.x, y}, ui::packed(ui::line_color));
        list.AddText({corner.x, y - text_height / 2}, ui::packed(palette::muted), fmt::format("{}%", percent).c_str());
    }
    list.AddLine(place(now.seconds, low), place(now.seconds, high), ui::packed(faded(white, 0.7)), ui::px(1.5));
    for (const FrameScore& frame : frames) list.PathLineTo(place(frame.at.seconds, 100 * frame.score.agreement));
    list.PathStroke(ui::packed(palette::good), 0, ui::px(1.8));
    list.AddCircle(place(worst.at.seconds, 100 * worst.score.agreement), ui::px(4), ui::packed(palette::warning), 0,
                   ui::px(1.5));

    if (!ImGui::IsItemActive()) return std::nullopt;
    return ClipTime{now.clip, length * std::clamp((ImGui::GetMousePos().x - area.min.x) / area.size().x, 0.0F, 1.0F)};
}

}  // namespace hitlab
