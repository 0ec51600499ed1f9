#include "core/view/paint/backdrop.hpp"

namespace hitlab {

double grid_spacing(const View& view) {
    return std::pow(10.0, std::floor(std::log10(view.camera().focus_distance() / 2.5)));
}

void draw_sky(DrawList& list) {
    const Color top = rgb(0x3a4658);
    const Color bottom = rgb(0x20252e);
    std::vector<FlatVertex> vertices;
    add_quad(vertices, {{-1, -1, 0, 1}, bottom}, {{1, -1, 0, 1}, bottom}, {{1, 1, 0, 1}, top}, {{-1, 1, 0, 1}, top});
    list.add({.name = "Sky", .queue = queue::background, .state = {Shader::flat, DepthTest::always, false}}, vertices);
}

void draw_grid(Sketch& sketch, double height) {
    const double spacing = grid_spacing(sketch.view());
    const Vec3& focus = sketch.view().camera().target;
    const double reach = 2.2 * sketch.view().camera().focus_distance();
    // Close lines fade out before the spacing jumps to ten times as much.
    const double fine_strength = std::clamp(9 * spacing / reach, 0.2, 0.7);
    for (const int along : {0, 2}) {
        const int across = 2 - along;
        const double middle = std::round(focus[across] / spacing);
        for (int step = -static_cast<int>(reach / spacing); step * spacing <= reach; ++step) {
            const double index = middle + step;
            Vec3 center(focus.x, height, focus.z);
            center[across] = index * spacing;
            const double closeness = 1 - square((center[across] - focus[across]) / reach);
            if (closeness <= 0) continue;
            const Color color = index == 0 ? faded(palette::axes[along], 0.55)
                                           : faded(white, std::fmod(index, 10) == 0 ? 0.2 : 0.17 * fine_strength);
            Vec3 half(0);
            half[along] = reach * std::sqrt(closeness);
            for (const Vec3& end : {center - half, center + half})
                sketch.line(center, end, {faded(color, closeness), 1, Occlusion::hidden}, faded(color, 0));
        }
    }
    sketch.flush("Grid", queue::alpha_test + 50);
}

void draw_axis_widget(Sketch& sketch) {
    const View& view = sketch.view();
    const auto scale = static_cast<float>(view.scale());
    const glm::vec2 center(42 * scale, static_cast<float>(view.size().y) - 42 * scale);
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int axis) { return view.axes()[2][axis]; });
    ScreenShapes screen = sketch.screen();
    screen.disc(center, 34 * scale, faded(palette::ink, 0.35));
    for (const int axis : order) {
        const glm::vec2 tip = center + glm::vec2(view.axes()[0][axis], -view.axes()[1][axis]) * (24 * scale);
        const std::string name(1, static_cast<char>('X' + axis));
        const int pixels = static_cast<int>(10 * scale);
        screen.line(center, tip, 2 * scale, palette::axes[axis]);
        screen.disc(tip, 7.5F * scale, palette::axes[axis]);
        screen.text(sketch.font(), name, tip - glm::vec2(sketch.font().width(name, pixels) / 2, 0), pixels,
                    palette::ink);
    }
    sketch.flush("Axes");
}

}  // namespace hitlab
