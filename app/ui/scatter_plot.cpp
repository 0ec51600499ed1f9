#include "app/ui/scatter_plot.hpp"

#include "core/view/draw/screen_shapes.hpp"

namespace hitlab::ui {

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

}  // namespace hitlab::ui
