#include "app/tools/fit/collider_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// The colours and names of phantoms and leaks, indexed by Flaw::is_leak.
constexpr std::array flaw_colors{rgb(0x2f8dff), rgb(0xff3b3b)};
constexpr std::array flaw_names{"Hits air", "Hits late or never"};
constexpr std::size_t max_flaw_dots = 9000;

void draw_heat(Sketch& sketch, const FitSubject& subject, std::span<const Flaw> flaws) {
    std::array<Flaw, 2> worst{};
    for (const Flaw& flaw : flaws) worst[flaw.is_leak] = std::ranges::max(worst[flaw.is_leak], flaw, {}, &Flaw::gap);
    const double widest = std::max(worst[0].gap, worst[1].gap);
    for (const Flaw& flaw : flaws.first(std::min(flaws.size(), max_flaw_dots))) {
        const double heat = std::sqrt(flaw.gap / std::max(widest, 1e-300));
        sketch.dot(subject.to_world(flaw.point),
                   {faded(flaw_colors[flaw.is_leak], 0.15 + 0.85 * heat), 2.5 + 4.5 * heat, Occlusion::hidden});
    }
    for (const Flaw& flaw : worst) {
        if (flaw.gap == 0) continue;
        sketch.marker(subject.to_world(flaw.point), flaw_colors[flaw.is_leak], 8);
        sketch.label(
            subject.to_world(flaw.point),
            fmt::format("{}: {}", flaw_names[flaw.is_leak], format_metres(flaw.gap * max_component(subject.scale()))));
    }
}

void draw_clay_model(Sketch& sketch, const FitSubject& subject) {
    const DetailLevels& levels = detail_levels(*subject.model);
    const Aabb box = subject.model->bounds().transformed(subject.to_world);
    const double gap = std::max(distance(box.center(), sketch.view().eye()) - box.diagonal() / 2, sketch.view().near());
    const std::size_t level = levels.level_for(sketch.view().pixel_size(gap) / std::max(box.diagonal() / 2, 1e-300));
    sketch.list().add({.name = subject.model->name(), .state = {Shader::clay}, .mesh = levels.mesh(level)},
                      subject.to_world, ColliderView::clay);
}

}  // namespace

void ColliderView::mode_buttons() {
    constexpr std::array<ui::Choice, 3> modes{
        {{"On the model"},
         {"Parts alone"},
         {"Shots", "Where shots go wrong: blue if they hit air, red if they hit late or never."}}};
    if (const std::optional<int> pressed = ui::choice_row(modes, static_cast<int>(mode)))
        mode = static_cast<Mode>(*pressed);
}

void ColliderView::make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected) {
    const auto source = std::tuple(subject.collider, subject.scale(), selected);
    if (source == meshed_) return;
    meshed_ = source;
    std::vector<Shape> parts, chosen;
    std::vector<Color> colors;
    for (const Shape& part : subject.collider->parts()) {
        colors.push_back(palette::series(parts.size()));
        // Scale the part first, because round parts do not scale non-uniformly with their object.
        parts.push_back(subject.scale() == Vec3(1) ? part : transformed(part, Affine{scaling(subject.scale())}));
        if (selected.contains(parts.size() - 1)) chosen.push_back(parts.back());
    }
    solid_ = make_shells(parts, colors, "parts");
    edges_ = make_wireframe(parts, colors, "parts");
    selected_ =
        chosen.empty() ? nullptr : make_shells(chosen, std::span(colors).first(chosen.size()), "selected parts");
}

void ColliderView::draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject,
                        const std::set<std::size_t>& selected, std::span<const Flaw> flaws) {
    scene.skipped = subject.id;
    if (shows_model(subject)) draw_clay_model(sketch, subject);
    draw_over_model(sketch, subject, selected, flaws);
}

void ColliderView::draw_over_model(Sketch& sketch, const FitSubject& subject, const std::set<std::size_t>& selected,
                                   std::span<const Flaw> flaws) {
    if (mode == Mode::heat) draw_heat(sketch, subject, flaws);
    if (!subject.collider || subject.has_own_mesh()) return;

    make_meshes(subject, selected);
    const Affine place{subject.to_world.linear * scaling(1.0 / subject.scale()), subject.to_world.offset};
    const auto add = [&](const char* name, const RenderMeshPtr& mesh, int in_queue, const DrawState& state,
                         Color color) {
        sketch.list().add({.name = name, .queue = in_queue, .state = state, .mesh = mesh}, place, color);
    };
    if (mode == Mode::parts) add("Parts", solid_, queue::geometry, {}, white);
    if (mode == Mode::both) {
        add("Parts", solid_, queue::transparent - 3, DrawState::blended(Shader::shell), faded(white, 0.2));
        add("Hidden edges of the parts", edges_, queue::transparent - 2,
            DrawState::blended(Shader::wire, DepthTest::farther), faded(white, 0.3));
    }
    add("Edges of the parts", edges_, queue::transparent - 1, DrawState::blended(Shader::wire),
        mode == Mode::parts ? rgb(0x404040, 110) : faded(white, mode == Mode::heat ? 0.3 : 1));
    if (selected_)
        add("Outline of the selected parts", selected_, queue::overlay - 1,
            DrawState::blended(Shader::outline, DepthTest::always), palette::selection);
}

}  // namespace hitlab
