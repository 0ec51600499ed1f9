#include "core/view/paint/painter.hpp"

#include "core/base/profiler.hpp"
#include "core/scene/figure.hpp"
#include "core/view/draw/asset_meshes.hpp"
#include "core/view/paint/axis_widget.hpp"
#include "core/view/paint/instance_groups.hpp"
#include "core/view/paint/overlays.hpp"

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
    const auto mirrors = [](const Affine& bone) { return determinant(bone.linear) < 0; };
    const bool has_one_winding = !placed.figure || std::ranges::none_of(placed.figure->skin, mirrors);
    const bool is_cut = view.section() && view.section()->height(placed.bounds.center) > -placed.bounds.radius;
    groups.add(mesh,
               mesh->is_closed && has_one_winding && gap > 0 && !is_cut && !mesh->has_cut_outs() ? backs : Cull::none,
               static_cast<float>(gap), id);
    return pixel;
}

/// Fills the section of the closed meshes that the view's section plane cuts. What shows there is their back faces.
void draw_caps(DrawList& list, const Stage& stage, const Plane& section, ObjectId skipped, double tolerance) {
    InstanceGroups caps({.name = "Section of ", .queue = queue::alpha_test + 10, .state = {Shader::wire}});
    for (ObjectId id = 0; id < stage.placements().size(); ++id) {
        const Placement& placed = stage.placements()[id];
        if (!placed.model || id == skipped || std::abs(section.height(placed.bounds.center)) > placed.bounds.radius)
            continue;
        const DetailLevels& levels = detail_levels(placed);
        const RenderMeshPtr& mesh = levels.mesh(levels.level_for(tolerance * pixel_at(list.view, placed)));
        if (mesh->is_closed && !mesh->has_cut_outs())
            caps.add(mesh, placed.is_mirrored ? Cull::clockwise : Cull::counter_clockwise, 0, id);
    }
    caps.submit_objects(list, stage, rgb(0x4a4f5c));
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

/// In a view along an axis, the grid faces the eye from behind the scene.
void draw_grid_for(Sketch& sketch, const Stage& stage, const Aabb& visible) {
    const View& view = sketch.view();
    if (!view.camera().is_axis_view()) return draw_grid(sketch, 1, grid_level(stage, visible));
    const int axis = largest_axis(absolute(view.axes()[2]));
    const Aabb around =
        (visible.empty() ? Aabb{Vec3(0), Vec3(0)} : visible).inflated(0.1 * view.camera().focus_distance());
    draw_grid(sketch, axis, view.axes()[2][axis] > 0 ? around.min[axis] : around.max[axis]);
}

Sphere shadow_region(const View& view, const Aabb& scene) {
    const double around_focus = 1.5 * view.camera().focus_distance();
    return scene.diagonal() / 2 < around_focus ? Sphere{scene.center(), scene.diagonal() / 2}
                                               : Sphere{view.camera().target, around_focus};
}

// The part of Painter that draws colliders.

/// Below these sizes on screen, a character's hitboxes are left out or drawn as edges only, so as not to hide it.
constexpr double min_hitboxes_pixels = 160, min_shells_pixels = 400;
/// A mesh whose edges are shorter than this on screen would be tinted by them.
constexpr double min_edge_pixels = 12;

/// Returns the approximate length on screen of a mesh's edges, if the whole mesh is `pixels` across.
double edge_pixels(const Mesh& mesh, double pixels) {
    return pixels / std::sqrt(static_cast<double>(mesh.triangles.size()));
}

}  // namespace

DrawItem plain_model_item(bool x_ray) {
    if (x_ray) return {.queue = queue::transparent - 110, .state = DrawState::blended(Shader::shell)};
    return {.state = {Shader::clay}};
}

void Painter::paint(Sketch& sketch, const Stage& stage, const PaintOptions& options) {
    const ProfileScope scope("Paint scene");
    DrawList& list = sketch.list();
    const View& view = list.view;
    const std::vector<Placement>& placements = stage.placements();
    // New objects may bring models that nobody has prepared. The loop below would build those one at a time.
    if (std::exchange(prepared_count_, placements.size()) != placements.size()) prepare_for_display(stage.scene());
    const bool is_small = stage.scene().size() <= max_shadow_casters;

    const bool is_plain = options.clay || options.x_ray;
    InstanceGroups models(is_plain ? plain_model_item(options.x_ray) : DrawItem{});
    std::vector<ObjectId> large, specks;
    const double finer = std::max(tolerance_ / tolerance_step, finest_tolerance);
    std::size_t triangles = 0, triangles_if_finer = 0;
    for (ObjectId id = 0; id < placements.size(); ++id) {
        const Placement& placed = placements[id];
        if (id == options.skipped) continue;
        if (!placed.model) {
            if (stage.is_shown(id) && stage.scene()[id].collider.shape) large.push_back(id);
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
    models.submit_objects(list, stage,
                          is_plain ? std::optional(options.x_ray ? x_ray_color : clay_color) : std::nullopt);
    draw_specks(list, stage, specks, options.speck_pixels);
    if (const std::optional<Plane>& section = view.section(); section && !options.x_ray)
        draw_caps(list, stage, *section, options.skipped, tolerance_);
    list.has_occlusion = options.occlusion;
    // In a plan or an elevation, a shadow's outline would be taken for a wall's.
    const bool has_shadows = options.shadows && !is_plain && !view.camera().is_axis_view() && is_small &&
                             tolerance_ <= coarsest_with_shadows;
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
    if (options.grid) draw_grid_for(sketch, stage, bounds);
    draw_axis_widget(sketch, options.pointer);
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

/// Collects the translucent items that colliders are drawn with.
class Painter::ColliderLayers {
public:
    InstanceGroups shells = layer("Shell of ", Shader::shell, DepthTest::nearer, 0);
    InstanceGroups hidden = layer("Hidden edges of ", Shader::wire, DepthTest::farther, 1);
    InstanceGroups wires = layer("Edges of ", Shader::wire, DepthTest::nearer, 2);
    /// These edges show only where they stand clear of the visible surfaces.
    InstanceGroups sunk = layer("Free edges of ", Shader::wire, DepthTest::nearer, 3, true);

    explicit ColliderLayers(DrawList& list) : list_(list) {}

    [[nodiscard]] const View& view() const { return list_.view; }

    /// A skinned mesh needs its `figure`.
    void add(InstanceGroups& groups, const RenderMeshPtr& mesh, const Affine& transform, Color color,
             const Figure* figure = nullptr) {
        const Vec3 offset = transform(mesh->bounds.center) - view().eye();
        groups.add(mesh, Cull::none, static_cast<float>(length(offset)), static_cast<std::uint32_t>(sources_.size()));
        sources_.push_back({MeshInstance::at(transform.linear, offset, color), mesh.get(), figure});
    }

    void submit() {
        for (const InstanceGroups* groups : {&shells, &hidden, &wires, &sunk}) {
            groups->submit(list_, [&](std::uint32_t index) {
                const auto& [instance, mesh, figure] = sources_[index];
                if (figure) list_.add_bones(figure->skin, mesh->bounds.center);
                return instance;
            });
        }
    }

private:
    struct Source {
        MeshInstance instance;
        const RenderMesh* mesh;
        const Figure* figure;
    };

    static InstanceGroups layer(const char* name, Shader shader, DepthTest test, int step, bool is_sunk = false) {
        DrawState state = DrawState::blended(shader, test);
        state.is_sunk = is_sunk;
        return InstanceGroups({.name = name, .queue = queue::transparent - 100 + step, .state = state});
    }

    DrawList& list_;
    std::vector<Source> sources_;
};

void Painter::paint_colliders(DrawList& list, const Stage& stage, std::span<const ObjectId> ids,
                              const PaintOptions& options) {
    ColliderLayers layers(list);
    const View& view = list.view;
    for (const ObjectId id : ids) {
        const Object& object = stage.scene()[id];
        const ColliderPtr& collider = object.collider.shape;
        if (!collider || collider->parts().empty()) continue;
        const Affine transform = stage.world_transform(id);
        const Figure* figure = stage.figure(id);
        const Aabb box = (figure ? figure->bounds : collider->bounds()).transformed(transform);
        if (!view.may_see({box.center(), box.diagonal()})) continue;

        const double pixels = box.diagonal() / view.point_size_at(box.center());
        const bool is_trigger = object.is_trigger();
        const bool is_own_mesh = object.model && collider == object.model->surface();
        const bool has_moving_part = figure && has_drawn_part(object);
        const bool selected = options.selection.size() < 64 && std::ranges::count(options.selection, id) > 0;
        // A collider that is the drawn mesh has nothing new to show. It gets edges on request, if they can be told
        // apart, and a tint if it is a trigger.
        const bool shows_edges = is_own_mesh && !figure && (selected || is_trigger || options.x_ray) &&
                                 edge_pixels(*as_mesh(collider->parts()[0]), pixels) > min_edge_pixels;
        if (has_moving_part || (is_own_mesh && !shows_edges)) {
            const DetailLevels& levels = detail_levels(stage.placements()[id]);
            if (is_trigger)
                layers.add(layers.shells, levels.mesh(levels.level_for(2 * tolerance_ / pixels)), transform,
                           faded(palette::trigger, 0.1), figure);
            if (is_own_mesh || !object.model->own().parts) continue;
        }
        if (!figure || figure->parts.empty()) {
            paint_collider(layers, has_moving_part ? object.model->own().parts : collider, transform, selected,
                           is_trigger, options);
        } else if (selected || pixels >= min_hitboxes_pixels) {
            const std::vector<ColliderPtr>& parts = parts_of(collider, is_trigger);
            PaintOptions for_parts = options;
            if (!selected && pixels < min_shells_pixels) for_parts.colliders = ColliderStyle::wireframe;
            for (std::size_t i = 0; i < parts.size() - static_cast<std::size_t>(has_moving_part); ++i)
                paint_collider(layers, parts[i], transform * figure->parts[i], selected, is_trigger, for_parts);
        }
    }
    layers.submit();
}

void Painter::paint_collider(ColliderLayers& layers, const ColliderPtr& collider, Affine transform, bool selected,
                             bool is_trigger, const PaintOptions& options) {
    assert(collider && !collider->parts().empty());
    const View& view = layers.view();
    const Aabb box = collider->bounds().transformed(transform);
    const double pixels = box.diagonal() / view.point_size_at(box.center());
    const ColliderMeshes& meshes = meshes_of(collider, transform, is_trigger);
    const auto add = [&](InstanceGroups& groups, const RenderMeshPtr& mesh, double opacity) {
        layers.add(groups, mesh, transform, faded(white, opacity));
    };

    // Dense edges are drawn fainter.
    const Shape& first = collider->parts()[0];
    const Mesh* mesh = as_mesh(first);
    const bool is_hull = type_of(first) == ShapeType::hull;
    const double hull_edge_pixels =
        is_hull ? pixels / std::sqrt(static_cast<double>(meshes.wire->indices.size())) : infinity;
    if (hull_edge_pixels < 1.5 && !selected) return add(layers.shells, meshes.shell, 0.12);
    // The many meshes of a level that is one object would cover all of it.
    const bool is_singled_out = is_trigger || (selected && collider->parts().size() == 1);
    add(mesh && !is_singled_out ? layers.sunk : layers.wires, meshes.wire,
        mesh ? std::clamp(edge_pixels(*mesh, pixels) / 50, 0.12, 0.45)
             : std::clamp(hull_edge_pixels / 12, 0.2, selected ? 1 : 0.75));
    if ((selected || is_trigger) && !mesh) add(layers.hidden, meshes.wire, 0.25);
    // A shell over the ground or a wall would only tint the whole picture.
    const bool fills_view = pixels * view.scale() > 1.5 * view.size().y && !selected;
    if (options.colliders == ColliderStyle::shells && meshes.shell && !fills_view)
        add(layers.shells, meshes.shell, selected || options.x_ray ? 0.07 : 0.035);
}

const std::vector<ColliderPtr>& Painter::parts_of(const ColliderPtr& collider, bool is_trigger) {
    Affine unmoved;
    std::vector<ColliderPtr>& parts = meshes_of(collider, unmoved, is_trigger).separate_parts;
    while (parts.size() < collider->parts().size()) parts.push_back(make_collider({collider->parts()[parts.size()]}));
    return parts;
}

Painter::ColliderMeshes& Painter::meshes_of(const ColliderPtr& collider, Affine& transform, bool is_trigger) {
    // Round parts do not stretch with their object, so they are drawn from a copy that is already scaled.
    const auto is_round = [](const Shape& part) {
        return type_of(part) == ShapeType::sphere || type_of(part) == ShapeType::capsule;
    };
    const Vec3 scale = column_lengths(transform.linear);
    Mat3 baked(1);
    if (max_component(scale) > min_component(scale) * 1.0001 && std::ranges::any_of(collider->parts(), is_round))
        std::swap(baked, transform.linear);

    auto [entry, end] = colliders_.equal_range(collider.get());
    while (entry != end && (entry->second.baked != baked || entry->second.is_trigger != is_trigger)) ++entry;
    if (entry == end) {
        std::vector<Shape> parts;
        std::vector<Color> colors;
        for (const Shape& part : collider->parts()) {
            parts.push_back(baked == Mat3(1) ? part : transformed(part, Affine{baked}));
            colors.push_back(is_trigger ? palette::trigger : palette::of(type_of(part)));
        }
        const std::string name = fmt::format("{} {}", parts.size() == 1 ? type_name(parts[0]) : "compound",
                                             is_trigger ? "trigger" : "collider");
        const RenderMeshPtr wire = make_wireframe(parts, colors, name);
        entry = colliders_.insert({collider.get(),
                                   {collider, baked, is_trigger, is_trigger ? dashed_lines(*wire) : wire,
                                    is_solid(parts[0]) ? make_shells(parts, colors, name) : nullptr}});
    }
    entry->second.last_used = frame_;
    return entry->second;
}

}  // namespace hitlab
