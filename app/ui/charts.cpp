#include "app/ui/charts.hpp"

#include <tuple>

#include "core/base/text.hpp"
#include "core/view/draw/screen_shapes.hpp"

namespace hitlab::ui {
namespace {

/// Each engine's bars have their own scale: the question is how its variants compare with each other.
void draw_bars(const Report& report) {
    float label_width = 0;
    std::map<std::string, double> longest;
    for (const Timings& row : report.rows) {
        label_width = std::max(label_width, ImGui::CalcTextSize(row.variant.c_str()).x + px(10));
        longest[row.engine] = std::max(longest[row.engine], quartiles(row.seconds).high);
    }
    const float engine_width = ImGui::GetContentRegionAvail().x / static_cast<float>(longest.size());
    const bool side_by_side = engine_width > label_width + px(130);
    const float value_width = px(report.rows[0].wrong ? 140 : 64);
    const float bar_room =
        std::max(px(20), (side_by_side ? engine_width : ImGui::GetContentRegionAvail().x) - label_width - value_width);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(3)});
    std::size_t column = 0;
    for (const std::string& engine : report.engines()) {
        if (column > 0 && side_by_side) ImGui::SameLine(engine_width * static_cast<float>(column));
        const Color color = palette::series(column++);
        ImGui::BeginGroup();
        strong(engine, color);
        for (const Timings& row : report.rows) {
            if (row.engine != engine) continue;
            const Interval spread = quartiles(row.seconds);
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            const auto at = [&](double seconds, float share) {
                return ImVec2(corner.x + label_width + bar_room * static_cast<float>(seconds / longest[engine]),
                              corner.y + share * ImGui::GetTextLineHeight());
            };
            text(row.variant, palette::muted);
            ImDrawList& list = *ImGui::GetWindowDrawList();
            list.AddRectFilled(at(0, 0.15F), {at(spread.middle, 0).x + 1, at(0, 0.9F).y}, packed(color), px(1));
            list.AddLine(at(spread.low, 0.5F), at(spread.high, 0.5F), packed(white), px(1.5));
            const std::string value =
                format_seconds(spread.middle) + (row.wrong ? fmt::format(", {:.1f}% wrong", 100 * *row.wrong) : "");
            list.AddText({at(spread.high, 0).x + px(5), corner.y}, packed(palette::text), value.c_str());
        }
        ImGui::EndGroup();
    }
    ImGui::PopStyleVar();
}

/// Times are on a logarithmic scale, and so is x unless it starts at 0.
void draw_lines(const Report& report, float height) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float line = ImGui::GetTextLineHeight();
    ImGui::Dummy({width, height});
    const Rect area{{corner.x + px(48), corner.y + line / 2},
                    {corner.x + width - px(210), corner.y + height - line - px(4)}};
    const bool is_linear = report.rows[0].x == 0;
    const auto scaled = [&](double x, double seconds) {
        return Vec3(is_linear ? x : std::log10(x), std::log10(seconds), 0);
    };
    Aabb range;
    for (const Timings& row : report.rows) range.grow(scaled(*row.x, median(row.seconds)));
    range.min.y -= 0.1;
    range.max += Vec3(1e-9, 0.1, 1);
    const auto place = [&](double x, double seconds) {
        const glm::vec2 share((scaled(x, seconds) - range.min) / range.size());
        return ImVec2(glm::mix(area.min.x, area.max.x, share.x), glm::mix(area.max.y, area.min.y, share.y));
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int power = static_cast<int>(std::floor(range.min.y)); power < range.max.y; ++power) {
        for (const double digit : {1, 2, 5}) {
            const float y = place(1, digit * std::pow(10.0, power)).y;
            if (y < area.min.y || y > area.max.y || (digit > 1 && range.size().y > 2.5)) continue;
            list.AddLine({area.min.x, y}, {area.max.x, y}, packed(line_color));
            list.AddText({corner.x, y - line / 2}, packed(palette::muted),
                         format_seconds(digit * std::pow(10.0, power)).c_str());
        }
    }
    std::set<double> ticks;
    for (const Timings& row : report.rows) ticks.insert(*row.x);
    float taken = corner.x;
    for (const double x : ticks) {
        const std::string label = with_commas(static_cast<std::size_t>(x));
        const float half = ImGui::CalcTextSize(label.c_str()).x / 2;
        if (place(x, 1).x - half < taken) continue;
        list.AddText({place(x, 1).x - half, area.max.y + px(4)}, packed(palette::muted), label.c_str());
        taken = place(x, 1).x + half + px(8);
    }
    list.AddText({area.max.x + px(38), area.max.y + px(4)}, packed(palette::muted), report.x_label.c_str());

    // Each series is named at its right end, below those that end higher.
    std::vector<std::tuple<float, std::string, Color>> names;
    for (std::size_t i = 0; i < report.rows.size(); ++i) {
        const auto series_of = [&](std::size_t k) {
            return k < report.rows.size() ? report.rows[k].engine + ", " + report.rows[k].variant : "";
        };
        const Timings& row = report.rows[i];
        const Interval spread = quartiles(row.seconds);
        const Color color = palette::series(names.size());
        const ImVec2 at = place(*row.x, spread.middle);
        list.AddLine(place(*row.x, spread.low), place(*row.x, spread.high), packed(color));
        list.AddCircleFilled(at, px(2.5), packed(color));
        if (series_of(i + 1) == series_of(i)) {
            list.AddLine(at, place(*report.rows[i + 1].x, median(report.rows[i + 1].seconds)), packed(color), px(1.5));
        } else {
            names.emplace_back(at.y - line / 2, series_of(i), color);
        }
    }
    std::ranges::sort(names, {}, [](const auto& name) { return std::get<0>(name); });
    float y = corner.y - line;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto& [wanted, name, color] = names[i];
        y = std::max(y + line, std::min(wanted, area.max.y - line * static_cast<float>(names.size() - i)));
        list.AddText({area.max.x + px(10), y}, packed(color), name.c_str());
    }
}

}  // namespace

std::optional<std::size_t> ScatterPlot::draw(const ImVec2& size) const {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton("plot", {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
    if (points.empty()) return std::nullopt;
    const float text_height = ImGui::GetTextLineHeight();
    const Rect area{{corner.x + px(38), corner.y + px(9)},
                    {corner.x + size.x - px(8), corner.y + size.y - text_height - px(3)}};
    Aabb range;
    for (const Point& point : points) range.grow(Vec3(std::log10(point.value.x), point.value.y, 0));
    const Vec2 low(range.min.x - 0.08, std::min(0.8, std::floor(range.min.y * 5) / 5));
    const Vec2 high(range.max.x + 0.08, 1);
    const auto place = [&](const Vec2& value) {
        const glm::vec2 share((Vec2(std::log10(value.x), value.y) - low) / (high - low));
        return ImVec2(glm::mix(area.min.x, area.max.x, share.x), glm::mix(area.max.y, area.min.y, share.y));
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int tenths = static_cast<int>(std::lround(low.y * 10)); tenths <= 10; tenths += 2) {
        const float y = place({1, tenths / 10.0}).y;
        list.AddLine({area.min.x, y}, {area.max.x, y}, packed(line_color));
        list.AddText({corner.x, y - text_height / 2}, packed(palette::muted), fmt::format("{}%", 10 * tenths).c_str());
    }
    for (int power = static_cast<int>(std::floor(low.x)); power < high.x; ++power) {
        for (const double digit : {1, 2, 5}) {
            const double value = digit * std::pow(10.0, power);
            const float x = place({value, 0}).x;
            if (x < area.min.x || x > area.max.x - px(12)) continue;
            const std::string text = format_x(value);
            list.AddLine({x, area.min.y}, {x, area.max.y}, packed(line_color));
            list.AddText({x - ImGui::CalcTextSize(text.c_str()).x / 2, area.max.y + px(3)}, packed(palette::muted),
                         text.c_str());
        }
    }
    for (const std::size_t index : line) list.PathLineTo(place(points[index].value));
    list.PathStroke(packed(faded(white, 0.6)), 0, px(1.5));

    std::optional<std::size_t> hovered;
    float nearest = px(10);
    std::vector<Rect> taken;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const ImVec2 at = place(points[i].value);
        list.AddCircleFilled(at, px(4), packed(points[i].color));
        if (points[i].is_ringed) list.AddCircle(at, px(7.5), packed(white), 0, px(1.5));
        if (Theme::current().records) Theme::current().controls.emplace_back(fmt::format("point {}", i), at);
        taken.push_back({glm::vec2(at.x, at.y) - px(3), glm::vec2(at.x, at.y) + px(3)});
        const float gap = std::hypot(ImGui::GetMousePos().x - at.x, ImGui::GetMousePos().y - at.y);
        if (!ImGui::IsItemHovered() || gap > nearest) continue;
        nearest = gap;
        hovered = i;
    }
    for (const Point& point : points) {
        const ImVec2 at = place(point.value);
        const float width = ImGui::CalcTextSize(point.label.c_str()).x;
        for (const float x : {at.x - width - px(10), at.x + px(10)}) {
            const Rect box{{x, at.y - text_height / 2}, {x + width, at.y + text_height / 2}};
            if (point.label.empty() || x < area.min.x || box.max.x > area.max.x ||
                std::ranges::any_of(taken, [&](const Rect& other) { return other.overlaps(box); }))
                continue;
            list.AddText({box.min.x, box.min.y}, packed(point.color), point.label.c_str());
            taken.push_back(box);
            break;
        }
    }
    if (hovered) ImGui::SetTooltip("%s", points[*hovered].tip.c_str());
    return clicked ? hovered : std::nullopt;
}

void timing_chart(const Report& report, float height) {
    assert(!report.rows.empty());
    report.x_label.empty() ? draw_bars(report) : draw_lines(report, height);
}

}  // namespace hitlab::ui
