#include "core/view/paint/sketch.hpp"

#include "core/mesh/shapes.hpp"
#include "core/view/hud/hud_painter.hpp"

namespace hitlab {
namespace {

// Indices into a sketch's Hud.
constexpr std::uint32_t label_panel = 0, crosshair_panel = 1, text_material = 1;

}  // namespace

Hud& Sketch::hud() {
    if (!hud_)
        hud_ = std::make_shared<Hud>(Hud{{{"plate"}, {"font", WidgetShader::text}},
                                         {{.name = "Labels", .start_queue = queue::overlay + 10, .anchor = {0, 0}},
                                          {.name = "Crosshair", .start_queue = queue::overlay + 2}}});
    return *hud_;
}

// Projects a point after a depth bias of a few pixels toward the eye, so that a line on a surface does not z-fight.
glm::dvec4 Sketch::lifted(const Vec3& point) const {
    return view().projection() *
           glm::dvec4(point - view().eye() + view().to_eye(point) * (2.5 * view().pixel_slope() * view().scale()), 1);
}

void Sketch::add(std::span<const FlatVertex> vertices, Occlusion occlusion) {
    auto& target = occlusion == Occlusion::on_top ? on_top_ : in_front_;
    target.insert(target.end(), vertices.begin(), vertices.end());
    if (occlusion != Occlusion::dimmed) return;
    for (FlatVertex vertex : vertices) {
        vertex.color = faded(vertex.color, 0.3);
        behind_.push_back(vertex);
    }
}

void Sketch::line(const Vec3& from, const Vec3& to, const Pen& pen, Color end_color) {
    // The line is clipped to a little more than the view, because far-off ends lose too much precision as floats.
    const glm::dvec4 a = lifted(from);
    const glm::dvec4 b = lifted(to);
    double first = 0;
    double last = 1;
    const auto margins = [&](const glm::dvec4& p) {
        return std::array{p.w - 1.01 * view().near(), 1.2 * p.w - p.x, 1.2 * p.w + p.x, 1.2 * p.w - p.y,
                          1.2 * p.w + p.y};
    };
    const auto at_a = margins(a);
    const auto at_b = margins(b);
    for (std::size_t i = 0; i < at_a.size(); ++i) {
        if (at_a[i] < 0 && at_b[i] < 0) return;
        if (at_a[i] < 0) first = std::max(first, at_a[i] / (at_a[i] - at_b[i]));
        if (at_b[i] < 0) last = std::min(last, at_a[i] / (at_a[i] - at_b[i]));
    }
    const glm::dvec4 start = mix(a, b, first);
    const glm::dvec4 end = mix(a, b, last);
    const Vec2 half_size = Vec2(view().size()) / 2.0;
    const Vec2 along = (Vec2(end) / end.w - Vec2(start) / start.w) * half_size;
    if (!(first < last && length(along) > 1e-3)) return;

    const double radius = pen.width * view().scale() / 2;
    const Vec2 side = normalize(Vec2(-along.y, along.x)) * (radius + 1) / half_size;
    const auto corner = [&](const glm::dvec4& p, double t, double sign) {
        const Color color = to_color(mix(to_unit(pen.color), to_unit(end_color), static_cast<float>(t)));
        return FlatVertex{p + glm::dvec4(side * (sign * p.w), 0, 0), color, {}, Vec3((radius + 1) * sign, 0, radius)};
    };
    add(std::array{corner(start, first, 1), corner(end, last, 1), corner(end, last, -1), corner(start, first, 1),
                   corner(end, last, -1), corner(start, first, -1)},
        pen.occlusion);
}

void Sketch::path(std::span<const Vec3> points, const Pen& pen) {
    for (std::size_t i = 1; i < points.size(); ++i) line(points[i - 1], points[i], pen);
}

void Sketch::dashes(const Vec3& from, const Vec3& to, const Pen& pen) {
    const int count =
        static_cast<int>(std::clamp(distance(from, to) / (11 * view().point_size_at((from + to) / 2.0)), 1.0, 200.0));
    for (int i = 0; i < count; ++i) line(mix(from, to, (i + 0.2) / count), mix(from, to, (i + 0.8) / count), pen);
}

void Sketch::circle(const Vec3& center, const Vec3& normal, double radius, const Pen& pen) {
    const Mat3 basis = basis_around(normal) * radius;
    const int steps = static_cast<int>(std::clamp(radius / view().point_size_at(center), 16.0, 72.0));
    const auto at = [&](int step) {
        return center + basis[0] * std::cos(2 * pi * step / steps) + basis[1] * std::sin(2 * pi * step / steps);
    };
    for (int step = 0; step < steps; ++step) line(at(step), at(step + 1), pen);
}

void Sketch::arrow(const Vec3& from, const Vec3& to, const Pen& pen) {
    const double head = std::min(distance(from, to) * 0.4, (6 + 2 * pen.width) * view().point_size_at(to));
    const Vec3 along = normalize_or(to - from, {0, 1, 0});
    const Vec3 side = normalize_or(cross(along, -view().to_eye(to)), view().axes()[0]) * (head * 0.42);
    line(from, to - along * head, pen);
    polygon(std::array{to, to - along * head + side, to - along * head - side}, pen.color, pen.occlusion);
}

void Sketch::dot(const Vec3& point, const Pen& pen) {
    const glm::dvec4 center = lifted(point);
    if (center.w < view().near()) return;
    const double radius = pen.width * view().scale() / 2;
    const auto corner = [&](double x, double y) {
        const Vec2 offset = Vec2(x, y) * (radius + 1);
        return FlatVertex{center + glm::dvec4(offset * (2 * center.w) / Vec2(view().size()), 0, 0),
                          pen.color,
                          {},
                          Vec3(offset, radius)};
    };
    add(std::array{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, -1), corner(1, 1), corner(-1, 1)},
        pen.occlusion);
}

void Sketch::marker(const Vec3& point, Color color, double width) {
    dot(point, {{255, 255, 255, color.a}, width + 3, Occlusion::on_top});
    dot(point, {color, width, Occlusion::on_top});
    keep_clear(point, width + 3);
}

void Sketch::keep_clear(const Vec3& point, double width) {
    const double half = width * view().scale() / 2;
    const Vec2 pixel = view().pixel(point).value_or(Vec2(-2 * half));
    keep_clear({pixel - half, pixel + half});
}

void Sketch::cross_mark(const Vec3& point, Color color, double width) {
    const Mat3 axes = view().axes() * (view().point_size_at(point) * width / 2);
    for (const Pen& pen :
         {Pen{faded(palette::ink, color.a / 255.0), 5, Occlusion::on_top}, Pen{color, 2.5, Occlusion::on_top}}) {
        line(point - axes[0] - axes[1], point + axes[0] + axes[1], pen);
        line(point - axes[0] + axes[1], point + axes[0] - axes[1], pen);
    }
    keep_clear(point, width);
}

void Sketch::polygon(std::span<const Vec3> convex, Color color, Occlusion occlusion) {
    const auto corner = [&](std::size_t i) { return FlatVertex{lifted(convex[i]), color}; };
    for (std::size_t i = 2; i < convex.size(); ++i) add(std::array{corner(0), corner(i - 1), corner(i)}, occlusion);
}

void Sketch::textured(const std::string& name, const Mesh& mesh, std::span<const Vec2> uvs,
                      std::span<const Color> colors, const ImagePtr& texture) {
    assert(uvs.size() >= mesh.vertices.size() && colors.size() >= mesh.vertices.size());
    for (const DepthTest test : {DepthTest::farther, DepthTest::nearer}) {
        std::vector<FlatVertex> vertices;
        for (const Triangle& triangle : mesh.triangles) {
            for (const std::uint32_t i : triangle)
                vertices.push_back(
                    {lifted(mesh.vertices[i]), faded(colors[i], test == DepthTest::farther ? 0.3 : 1), uvs[i]});
        }
        DrawItem item{.name = name, .queue = queue::transparent, .state = DrawState::blended(Shader::flat, test)};
        item.state.texture = texture;
        list_.add(std::move(item), vertices);
    }
}

void Sketch::sweep(const Vec3& from, const Vec3& to, double radius, const Pen& pen) {
    // From inside the sweep, the outline would only be two lines across the whole view.
    if (length(view().to_eye(from)) < 2 * radius) return;
    const Vec3 along = normalize_or(to - from, {0, 1, 0});
    const Vec3 side = normalize_or(cross(along, -view().to_eye(from)), basis_around(along)[0]) * radius;
    line(from + side, to + side, pen);
    line(from - side, to - side, pen);
    circle(from, normalize(view().to_eye(from)), radius, pen);
}

void Sketch::ball(const Sphere& sphere, Color color) {
    static const RenderMeshPtr unit = make_render_mesh(sphere_mesh({Vec3(0), 1}), "ball");
    DrawItem item{.name = "ball", .mesh = unit};
    if (color.a < 255) {
        item.queue = queue::transparent;
        item.state = DrawState::blended(Shader::shell);
        circle(sphere.center, normalize_or(view().to_eye(sphere.center), {0, 0, 1}), sphere.radius,
               {{glm::u8vec3(color), std::min(255, 3 * color.a)}, 1.5});
    }
    item.state.stays_whole = true;
    list_.add(std::move(item), Affine{Mat3(sphere.radius), sphere.center}, color);
}

void Sketch::shape(const QueryShape& shape, const Vec3& center, Color color) {
    if (shape.half == Vec3(0)) return ball({center, shape.radius}, color);
    const auto add_mesh = [&](const RenderMeshPtr& mesh, const Vec3& scale, const Vec3& at) {
        DrawItem item{.name = "shape", .mesh = mesh};
        if (color.a < 255) {
            item.queue = queue::transparent;
            item.state = DrawState::blended(Shader::shell);
        }
        item.state.stays_whole = true;
        list_.add(std::move(item), Affine{shape.axes * scaling(scale), at}, color);
    };
    const Pen rim{{glm::u8vec3(color), std::min(255, 3 * color.a)}, 1.5};
    if (!shape.is_round()) {
        static const RenderMeshPtr cube = make_render_mesh(box_mesh(Box{Vec3(0), Vec3(1)}), "cube");
        add_mesh(cube, max(shape.half, 1e-4 * max_component(shape.half)), center);
        const Box box{center, shape.half, shape.axes};
        for (int corner = 0; corner < 8 && color.a < 255; ++corner) {
            for (const int axis : {1, 2, 4}) {
                if ((corner & axis) == 0) line(box.corner(corner), box.corner(corner | axis), rim);
            }
        }
        return;
    }
    // A capsule is drawn as two caps and a tube, so that one set of meshes serves every length.
    static const RenderMeshPtr tube = make_render_mesh(lathe_mesh(std::array{Vec2(1, -1), Vec2(1, 1)}, 32), "tube");
    static const RenderMeshPtr cap = [] {
        std::array<Vec2, 9> profile{};
        for (int i = 0; i < 9; ++i) profile[i] = {i < 8 ? std::cos(i * pi / 16) : 0, std::sin(i * pi / 16)};
        return make_render_mesh(lathe_mesh(profile, 32), "cap");
    }();
    const double radius = shape.radius;
    add_mesh(tube, {radius, shape.half.y, radius}, center);
    for (const double end : {1.0, -1.0}) {
        add_mesh(cap, Vec3(end, end, 1) * radius, center + shape.arm() * end);
        if (color.a < 255) circle(center + shape.arm() * end, shape.axes[1], radius, rim);
    }
}

void Sketch::label(const Vec3& point, std::string_view text, Color color, double gap) {
    const std::optional<Vec2> anchor = view().pixel(point);
    if (anchor && Rect{{}, view().size()}.overlaps({*anchor, *anchor}))
        waiting_.push_back({*anchor, std::string(text), color, static_cast<float>(gap * view().scale())});
}

void Sketch::label_path(std::span<const Vec3> points, std::string_view text, Color color) {
    const auto margin = static_cast<float>(30 * view().scale());
    const Rect inner{glm::vec2(margin), glm::vec2(view().size()) - margin};
    std::vector<Vec3> seen;
    std::ranges::copy_if(points, std::back_inserter(seen), [&](const Vec3& point) {
        const glm::vec2 pixel = view().pixel(point).value_or(Vec2(-1));
        return inner.overlaps({pixel, pixel});
    });
    if (seen.empty()) return;
    marker(seen[seen.size() / 2], color, 4);
    label(seen[seen.size() / 2], text, color, 8);
}

void Sketch::place(const Label& label) {
    const auto& [anchor, text, color, gap] = label;
    const glm::vec2 picture(view().size());
    const auto scale = static_cast<float>(view().scale());
    const glm::vec2 size(font_.width(text, static_cast<int>(std::lround(12 * scale))) + 12 * scale, 19 * scale);
    // Rows -1 and 0 touch the anchor's height. They are tried first, on the right and then on the left.
    constexpr std::array<glm::vec2, 16> steps{{{1, -1},
                                               {1, 0},
                                               {-1, -1},
                                               {-1, 0},
                                               {1, -2},
                                               {1, 1},
                                               {-1, -2},
                                               {-1, 1},
                                               {1, -3},
                                               {1, 2},
                                               {-1, -3},
                                               {-1, 2},
                                               {1, -4},
                                               {1, 3},
                                               {-1, -4},
                                               {-1, 3}}};
    for (const glm::vec2& step : steps) {
        const glm::vec2 corner =
            round(anchor + glm::vec2(step.x > 0 ? gap : -gap - size.x, step.y * (size.y + 2 * scale)));
        const Rect rect{corner, corner + size};
        if (any(lessThan(rect.min, glm::vec2(0))) || any(greaterThan(rect.max, picture))) continue;
        if (std::ranges::any_of(taken_, [&](const Rect& other) { return rect.overlaps(other); })) continue;
        taken_.push_back(rect);
        placed_.push_back({text, rect});
        if (std::abs(step.y + 0.5F) > 1)
            screen().line(anchor, clamp(anchor, rect.min, rect.max), scale, faded(color, 0.6));
        // Labels never overlap, so all plates can lie at one depth and all text at the next: two calls in all.
        const Rect plate{rect.min / scale, rect.max / scale};
        std::vector<Widget>& widgets = hud().panels[label_panel].widgets;
        widgets.push_back(
            {.name = "plate", .rect = plate, .color = faded(palette::ink, 0.85 * color.a / 255), .corner_radius = 5});
        widgets.push_back({.depth = 1,
                           .material = text_material,
                           .name = text,
                           .rect = plate,
                           .color = color,
                           .text = text,
                           .centered = true});
        return;
    }
}

void Sketch::burst(const Vec3& point, double age, Color color, double width) {
    const std::optional<Vec2> pixel = view().pixel(point);
    if (!pixel || !(age >= 0 && age < burst_seconds)) return;
    const auto sparks = [](int count, double speed, double size) {
        return Particles{
            .count = count, .lifetime = burst_seconds, .speed = speed, .gravity = 1.2, .size = size, .loops = false};
    };
    Hud& target = hud();
    target.effects.push_back(
        {.name = "Burst",
         .panel = target.panels[label_panel].name,
         .attachment = Attachment::back,
         .offset = *pixel / view().scale(),
         .size = width,
         .layers = {{.color = color, .particles = sparks(26, 2.6, 0.11)},
                    {.z = 1, .color = rgb(0xfff0c0), .particles = sparks(16, 1.8, 0.07), .additive = true}},
         .head_start = age});
}

void Sketch::crosshair() {
    std::vector<Widget>& widgets = hud().panels[crosshair_panel].widgets;
    for (const glm::vec2 direction : {glm::vec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const Rect arm{min(direction * 5.0F, direction * 10.0F) - 1.0F,
                       max(direction * 5.0F, direction * 10.0F) + 1.0F};
        widgets.push_back({.name = "rim", .rect = {arm.min - 1.0F, arm.max + 1.0F}, .color = faded(palette::ink, 0.5)});
        widgets.push_back({.depth = 1, .name = "arm", .rect = arm, .color = faded(white, 0.85)});
    }
}

void Sketch::flush(const std::string& name, int in_queue) {
    for (const Label& label : std::exchange(waiting_, {})) place(label);
    const auto submit = [&](std::vector<FlatVertex>& vertices, const char* suffix, int at, DepthTest test,
                            ImagePtr texture) {
        DrawItem item{.name = name + suffix, .queue = at, .state = DrawState::blended(Shader::flat, test)};
        item.state.texture = std::move(texture);
        list_.add(std::move(item), vertices);
        vertices.clear();
    };
    submit(behind_, ", hidden parts", in_queue, DepthTest::farther, nullptr);
    submit(in_front_, "", in_queue, DepthTest::nearer, nullptr);
    submit(on_top_, ", markers", queue::overlay, DepthTest::always, nullptr);
    submit(on_screen_, ", on screen", queue::overlay + 1, DepthTest::always, font_.atlas());
    if (hud_) HudPainter().paint(list_, font_, std::exchange(hud_, nullptr), 0);
}

}  // namespace hitlab
