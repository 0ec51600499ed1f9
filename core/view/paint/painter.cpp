#include "core/view/paint/painter.hpp"

#include "core/base/profiler.hpp"
#include "core/view/draw/asset_meshes.hpp"
#include "core/view/paint/backdrop.hpp"
#include "core/view/paint/instance_groups.hpp"
#include "core/view/paint/specks.hpp"

namespace hitlab {
namespace {

using Placement = Stage::Placement;

constexpr double finest_tolerance = 0.5, coarsest_tolerance = 8, tolerance_step = 1.5;
/// Shadows draw each triangle twice, so they are turned off once the budget has made models visibly coarse.
constexpr double coarsest_with_shadows = 2;
/// Smaller objects are drawn without their colliders, which would only clutter them.
constexpr double min_collider_pixels = 12;
/// With more objects than this, shadows are off and frustum culling is on.
constexpr std::size_t max_shadow_casters = 2000;

/// Returns the width of a pixel at an object, as a fraction of its radius.
double pixel_at(const View& view, const Placement& placed) {
    const double gap = distance(placed.bounds.center, view.eye()) - placed.bounds.radius;
    return view.pixel_size(std::max(gap, view.near())) / placed.bounds.radius;
}

/// Returns the triangle count of the level for `error`. A skinned triangle counts as three, which is what it costs a
/// software renderer.
std::size_t triangle_load(const DetailLevels& levels, double error) {
    const RenderMesh& mesh = *levels.mesh(levels.level_for(error));
    return mesh.indices.size() / 3 * (mesh.bone_count > 0 ? 3 : 1);
}

/// Adds an object's model, and returns the width of a pixel there as a share of its radius.
double add_model(InstanceGroups& groups, const View& view, const Placement& placed, const DetailLevels& levels,
                 ObjectId id, double tolerance) {
    const double gap = distance(placed.bounds.center, view.eye()) - placed.bounds.radius;
    const double pixel = pixel_at(view, placed);
    const RenderMeshPtr& mesh = levels.mesh(tolerance > 0 ? levels.level_for(tolerance * pixel) : 0);
    const Cull backs = placed.is_mirrored ? Cull::counter_clockwise : Cull::clockwise;
    groups.add(mesh, mesh->is_closed && gap > 0 ? backs : Cull::none, static_cast<float>(gap), id);
    return pixel;
}

void draw_normals(Sketch& sketch, const Stage& stage, ObjectId id) {
    const Placement& placed = stage.placements()[id];
    const RenderMesh& mesh = *detail_levels(placed).mesh(0);
    const Figure* figure = placed.figure;
    const Mat3 linear(placed.linear);
    const Mat3 normal_matrix = transpose(inverse(linear));
    for (std::size_t i = 0; i < mesh.vertices.size(); i += 1 + mesh.vertices.size() / 4000) {
        const Affine skin = figure ? blended_bones(mesh.skin[i], figure->skin) : Affine{};
        const Vec3 position = skin(mesh.vertices[i].position) - (figure ? figure->bounds.center() : Vec3(0));
        const Vec3 foot = placed.bounds.center + linear * position;
        const Vec3 normal = normalize_or(normal_matrix * skin.linear * Vec3(mesh.vertices[i].normal), Vec3(0));
        sketch.line(foot, foot + normal * (0.04 * placed.bounds.radius), {palette::accent, 1, Occlusion::hidden});
    }
}

/// Returns the grid's height. A lone model stands on the grid, wherever its file or its clip puts it.
double grid_level(const Stage& stage, const Aabb& visible) {
    if (stage.model_count() != 1) return 0;
    for (ObjectId id = 0; stage.has_figures() && id < stage.placements().size(); ++id) {
        if (stage.figure(id))
            return stage.placements()[id].model->bounds().transformed(stage.world_transform(id)).min.y;
    }
    return visible.min.y;
}

Sphere shadow_region(const View& view, const Aabb& scene) {
    const double around_focus = 1.5 * view.camera().focus_distance();
    return scene.diagonal() / 2 < around_focus ? Sphere{scene.center(), scene.diagonal() / 2}
                                               : Sphere{view.camera().target, around_focus};
}

}  // namespace

void Painter::paint(Sketch& sketch, const Stage& stage, const PaintOptions& options) {
    const ProfileScope scope("Paint scene");
    DrawList& list = sketch.list();
    const View& view = list.view;
    const std::vector<Placement>& placements = stage.placements();
    // New objects may bring models that nobody has prepared. The loop below would build those one at a time.
    if (std::exchange(prepared_count_, placements.size()) != placements.size()) prepare_for_display(stage.scene());
    const bool is_small = stage.scene().size() <= max_shadow_casters;

    InstanceGroups models({});
    std::vector<ObjectId> large, specks;
    const double finer = std::max(tolerance_ / tolerance_step, finest_tolerance);
    std::size_t triangles = 0, triangles_if_finer = 0;
    for (ObjectId id = 0; id < placements.size(); ++id) {
        const Placement& placed = placements[id];
        if (id == options.skipped) continue;
        if (!placed.model) {
            if (stage.scene().is_shown(id) && stage.scene()[id].collider.shape) large.push_back(id);
        } else if (is_small || view.may_see(placed.bounds)) {
            if (!is_small && pixel_at(view, placed) * options.speck_pixels * view.scale() > 1) {
                specks.push_back(id);
                continue;
            }
            const DetailLevels& levels = detail_levels(placed);
            const double pixel = add_model(models, view, placed, levels, id, tolerance_);
            if (pixel * min_collider_pixels * view.scale() < 1) large.push_back(id);
            triangles += triangle_load(levels, tolerance_ * pixel);
            triangles_if_finer += triangle_load(levels, finer * pixel);
        }
    }
    models.submit_objects(list, stage);
    draw_specks(list, stage, specks);
    const bool has_shadows = options.shadows && is_small && tolerance_ <= coarsest_with_shadows;
    const double load = static_cast<double>(triangles) / static_cast<double>(options.triangle_budget);
    if (load > 1) tolerance_ = std::min(tolerance_ * std::max(tolerance_step, std::sqrt(load)), coarsest_tolerance);
    // The margin is hysteresis, so that the levels do not flicker as the camera turns slowly.
    if (triangles_if_finer < options.triangle_budget / 4 * 3) tolerance_ = finer;

    InstanceGroups outlines({.name = "Outline of ",
                             .queue = queue::overlay - 1,
                             .state = DrawState::blended(Shader::outline, DepthTest::always)});
    std::size_t with_normals = 0;
    for (const ObjectId id : options.selection) {
        if (!placements[id].model || id == options.skipped || !view.may_see(placements[id].bounds)) continue;
        add_model(outlines, view, placements[id], detail_levels(placements[id]), id, tolerance_);
        if (options.normals && with_normals++ < 8) draw_normals(sketch, stage, id);
    }
    outlines.submit_objects(list, stage, palette::selection);
    sketch.flush("Normals");

    if (options.colliders != ColliderStyle::off) {
        if (large.size() > max_painted_colliders) {
            std::ranges::nth_element(large, large.begin() + max_painted_colliders, {},
                                     [&](ObjectId id) { return view.depth(placements[id].bounds.center); });
            large.resize(max_painted_colliders);
        }
        paint_colliders(list, stage, large, options);
    }
    const Aabb bounds = stage.visible_bounds();
    if (has_shadows && !bounds.empty()) list.shadow_region = shadow_region(view, bounds);
    draw_sky(list);
    if (options.grid) draw_grid(sketch, grid_level(stage, bounds));
    draw_axis_widget(sketch);
    if (const HudPtr& hud = stage.scene().notes.hud) hud_.paint(list, sketch.font(), hud, options.time);

    ++frame_;
    std::erase_if(colliders_, [&](const auto& entry) {
        return entry.second.last_used + (entry.second.baked == Mat3(1) ? 100 : 2) < frame_;
    });
}

DrawList Painter::paint_for_picking(const View& view, const Stage& stage, LayerMask layers) {
    DrawList list{view};
    InstanceGroups models({});
    for (ObjectId id = 0; id < stage.placements().size(); ++id) {
        const Placement& placed = stage.placements()[id];
        if (placed.model && (layers >> placed.layer & 1) != 0 && view.may_see(placed.bounds))
            add_model(models, view, placed, detail_levels(placed), id, 0);
    }
    models.submit_objects(list, stage);
    return list;
}

}  // namespace hitlab
