#include "core/view/paint/axis_widget.hpp"

namespace hitlab {
namespace {

// These sizes are in points.
constexpr float widget_margin = 8, widget_radius = 38, widget_arm = 27, knob_radius = 8;

/// Returns the six directions, the farthest from the eye first.
std::array<Vec3, 6> knobs_by_depth(const View& view) {
    std::array<Vec3, 6> knobs{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    std::ranges::stable_sort(knobs, {}, [&](const Vec3& knob) { return dot(knob, view.axes()[2]); });
    return knobs;
}

}  // namespace

Rect axis_widget_area(const View& view) {
    const auto scale = static_cast<float>(view.scale());
    const glm::vec2 corner(widget_margin * scale,
                           static_cast<float>(view.size().y) - (widget_margin + 2 * widget_radius) * scale);
    return {corner, corner + 2 * widget_radius * scale};
}

glm::vec2 axis_widget_place(const View& view, const Vec3& direction) {
    const Vec3 seen = direction * view.axes();
    return axis_widget_area(view).center() + glm::vec2(Vec2(seen.x, -seen.y) * (widget_arm * view.scale()));
}

std::optional<Vec3> axis_widget_knob(const View& view, const Vec2& pixel) {
    std::optional<Vec3> found;
    for (const Vec3& knob : knobs_by_depth(view)) {
        if (distance(Vec2(axis_widget_place(view, knob)), pixel) <= (knob_radius + 1.5) * view.scale()) found = knob;
    }
    return found;
}

void draw_axis_widget(Sketch& sketch, const std::optional<Vec2>& pointer) {
    const View& view = sketch.view();
    const auto scale = static_cast<float>(view.scale());
    const glm::vec2 center = axis_widget_area(view).center();
    const std::optional<Vec3> hot = pointer ? axis_widget_knob(view, *pointer) : std::nullopt;
    ScreenShapes screen = sketch.screen();
    screen.disc(center, widget_radius * scale, faded(palette::ink, hot ? 0.6 : 0.35));
    for (const Vec3& knob : knobs_by_depth(view)) {
        const int axis = largest_axis(absolute(knob));
        const glm::vec2 tip = axis_widget_place(view, knob);
        const bool is_positive = knob[axis] > 0;
        if (is_positive) screen.line(center, tip, 2 * scale, palette::axes[axis]);
        if (knob == hot) screen.disc(tip, (knob_radius + 1.5F) * scale, white);
        screen.disc(tip, (is_positive ? knob_radius : knob_radius - 2) * scale, palette::axes[axis]);
        if (!is_positive) {
            screen.disc(tip, (knob_radius - 3.5F) * scale, faded(palette::ink, 0.75));
            continue;
        }
        const std::string name(1, static_cast<char>('X' + axis));
        const int pixels = static_cast<int>(10 * scale);
        screen.text(sketch.font(), name, tip - glm::vec2(sketch.font().width(name, pixels) / 2, 0), pixels,
                    palette::ink);
    }
    sketch.flush("Axes");
}

const char* view_name(const Camera& camera) {
    if (!camera.is_axis_view()) return camera.is_orthographic ? "Orthographic" : "Perspective";
    const Vec3 back = camera.axes()[2];
    const int axis = largest_axis(absolute(back));
    return back[axis] > 0 ? std::array{"Right", "Top", "Front"}[axis] : std::array{"Left", "Bottom", "Back"}[axis];
}

}  // namespace hitlab
