#include "app/tools/fit/collider_view.hpp"

#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {

void draw_plain_model(const Context& context, Sketch& sketch, const FitSubject& subject, const RenderMeshPtr& mesh,
                      std::span<const Affine> bones) {
    DrawItem item = plain_model_item(context.viewpoint.x_ray);
    item.name = subject.model->name();
    item.mesh = mesh;
    sketch.list().add(std::move(item), subject.to_world, context.viewpoint.x_ray ? x_ray_color : clay_color, bones);
}

void ColliderView::make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected) {
    const auto source = std::tuple(subject.collider, subject.scale(), selected);
    if (source == meshed_) return;
    meshed_ = source;
    std::vector<Shape> parts, chosen;
    std::vector<Color> colors;
    for (const Shape& part : subject.collider->parts()) {
        colors.push_back(palette::of_part(type_of(part), parts.size(), subject.pose.has_value()));
        // Scale the part first, because round parts do not scale non-uniformly with their object.
        parts.push_back(subject.scale() == Vec3(1) ? part : transformed(part, Affine{scaling(subject.scale())}));
        if (selected.contains(parts.size() - 1)) chosen.push_back(parts.back());
    }
    solid_ = make_shells(parts, colors, "parts");
    edges_ = make_wireframe(parts, colors, "parts");
    selected_ =
        chosen.empty() ? nullptr : make_shells(chosen, std::span(colors).first(chosen.size()), "selected parts");
}

void ColliderView::draw(const Context& context, Sketch& sketch, PaintOptions& scene, const FitSubject& subject,
                        const std::set<std::size_t>& selected) {
    scene.skipped = subject.id;
    if (subject.model) {
        const View& view = sketch.view();
        const DetailLevels& levels = detail_levels(*subject.model);
        const Aabb box = subject.model->bounds().transformed(subject.to_world);
        const double gap = std::max(distance(box.center(), view.eye()) - box.diagonal() / 2, view.near());
        draw_plain_model(context, sketch, subject,
                         levels.mesh(levels.level_for(view.pixel_size(gap) / std::max(box.diagonal() / 2, 1e-300))));
    }
    draw_parts(context, sketch, subject, selected);
}

void ColliderView::draw_parts(const Context& context, Sketch& sketch, const FitSubject& subject,
                              const std::set<std::size_t>& selected) {
    if (!subject.has_parts()) return;

    make_meshes(subject, selected);
    const Affine place{subject.to_world.linear * scaling(1.0 / subject.scale()), subject.to_world.offset};
    const auto add = [&](const char* name, const RenderMeshPtr& mesh, int in_queue, const DrawState& state,
                         Color color) {
        sketch.list().add({.name = name, .queue = in_queue, .state = state, .mesh = mesh}, place, color);
    };
    const bool is_tinted = context.viewpoint.tint != Viewpoint::Tint::none, is_solid = context.viewpoint.x_ray;
    // Many meshes, such as a level's own, mostly lie on the model, so their edges show only where they stand clear of
    // it.
    const std::vector<Part>& parts = subject.collider->parts();
    DrawState edge_state = DrawState::blended(Shader::wire);
    edge_state.is_sunk = !is_solid && std::ranges::count(parts, ShapeType::mesh, type_of) > 1;
    const bool is_quiet = is_tinted || edge_state.is_sunk;
    if (is_solid) add("Parts", solid_, queue::geometry, {}, white);
    if (!is_solid && !is_quiet)
        add("Parts", solid_, queue::transparent - 3, DrawState::blended(Shader::shell), faded(white, 0.13));
    if (!is_quiet)
        add("Hidden edges of the parts", edges_, queue::transparent - 2,
            DrawState::blended(Shader::wire, DepthTest::farther), faded(white, is_solid ? 0.18 : 0.3));
    add("Edges of the parts", edges_, queue::transparent - 1, edge_state,
        is_solid ? rgb(0x404040, 110) : faded(white, is_quiet ? 0.5 : 1));
    if (selected_)
        add("Outline of the selected parts", selected_, queue::overlay - 1,
            DrawState::blended(Shader::outline, DepthTest::always), palette::selection);
}

}  // namespace hitlab
