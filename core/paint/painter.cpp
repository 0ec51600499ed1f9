#include "core/paint/painter.hpp"

#include "core/base/profiler.hpp"
#include "core/paint/backdrop.hpp"

namespace hitlab {
namespace {

using Placement = Stage::Placement;

constexpr double finest_tolerance = 0.5;
/// Smaller objects are drawn without their colliders, which would only blur them.
constexpr double smallest_collider_pixels = 12;
constexpr std::size_t most_colliders = 1500;
/// With more objects than this, there are no shadows, and what is out of view is left out.
constexpr std::size_t most_shadow_casters = 2000;

/// Collects instances into one draw item for each mesh and state.
class InstanceGroups {
public:
    explicit InstanceGroups(DrawItem prototype) : prototype_(std::move(prototype)) {}

    /// `source` is what submit() makes the instance from.
    void add(const RenderMeshPtr& mesh, Cull cull, float distance, std::uint32_t source) {
        Group*& recent =
            recent_[(std::hash<const void*>()(mesh.get()) / 16 + static_cast<std::size_t>(cull)) % recent_.size()];
        if (!recent || recent->mesh != mesh || recent->cull != cull) {
            const auto [entry, is_new] = groups_.try_emplace({mesh.get(), cull}, Group{mesh, cull, distance});
            recent = &entry->second;
            if (is_new) order_.push_back(recent);
        }
        recent->nearest = std::min(recent->nearest, distance);
        recent->sources.push_back(source);
        ++count_;
    }

    /// Instances are made only here, in their final places, since a large scene has megabytes of them.
    template <class MakeInstance>
    void submit(DrawList& list, const MakeInstance& make_instance) const {
        // With room for the few that follow a scene's models.
        if (list.instances.size() + count_ > list.instances.capacity())
            list.instances.reserve(list.instances.size() + count_ + 3 * most_colliders);
        for (const Group* group : order_) {
            DrawItem& item = list.items.emplace_back(prototype_);
            item.name += group->mesh->name;
            item.mesh = group->mesh;
            item.distance = group->nearest;
            item.state.cull = group->cull;
            item.first = static_cast<std::uint32_t>(list.instances.size());
            item.count = static_cast<std::uint32_t>(group->sources.size());
            for (const std::uint32_t source : group->sources) list.instances.push_back(make_instance(source));
        }
    }

    /// For sources that are the ids of objects, in their own colours unless one is given.
    void submit_objects(DrawList& list, const Stage& stage, std::optional<Color> color = {}) const {
        submit(list, [&](ObjectId id) {
            const Placement& placed = stage.placements()[id];
            return MeshInstance::at(placed.linear, placed.bounds.center - list.view.eye(),
                                    color.value_or(placed.color));
        });
    }

    [[nodiscard]] std::size_t triangles() const {
        std::size_t total = 0;
        for (const Group* group : order_) total += group->sources.size() * group->mesh->indices.size() / 3;
        return total;
    }

private:
    struct Group {
        RenderMeshPtr mesh;
        Cull cull;
        float nearest;
        std::vector<std::uint32_t> sources;
    };

    DrawItem prototype_;
    std::map<std::pair<const RenderMesh*, Cull>, Group> groups_;
    std::vector<const Group*> order_;
    std::array<Group*, 61> recent_{};
    std::size_t count_ = 0;
};

/// Adds an object's model, and returns the width of a pixel there as a share of its radius.
double add_model(InstanceGroups& groups, const View& view, const Placement& placed, ObjectId id, double tolerance) {
    const double gap = distance(placed.bounds.center, view.eye()) - placed.bounds.radius;
    const double pixel = view.pixel_size(std::max(gap, view.near())) / placed.bounds.radius;
    const RenderMeshPtr& mesh = placed.looks->mesh(tolerance > 0 ? placed.looks->level_for(tolerance * pixel) : 0);
    const Cull backs = placed.is_mirrored ? Cull::counter_clockwise : Cull::clockwise;
    groups.add(mesh, mesh->is_closed && gap > 0 ? backs : Cull::none, static_cast<float>(gap), id);
    return pixel;
}

void draw_normals(Sketch& sketch, const Placement& placed) {
    const RenderMesh& mesh = *placed.model->looks().mesh(0);
    const Mat3 linear(placed.linear);
    const Mat3 normal_matrix = transpose(inverse(linear));
    for (std::size_t i = 0; i < mesh.vertices.size(); i += 1 + mesh.vertices.size() / 4000) {
        const Vec3 foot = placed.bounds.center + linear * Vec3(mesh.vertices[i].position);
        const Vec3 normal = normalize_or(normal_matrix * Vec3(mesh.vertices[i].normal), Vec3(0));
        sketch.line(foot, foot + normal * (0.04 * placed.bounds.radius), {palette::accent, 1, Occlusion::hidden});
    }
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
    const bool is_small = stage.scene().size() <= most_shadow_casters;

    InstanceGroups models({});
    std::vector<ObjectId> large;
    for (ObjectId id = 0; id < placements.size(); ++id) {
        const Placement& placed = placements[id];
        if (id == options.skipped) continue;
        if (!placed.model) {
            if (stage.scene().is_shown(id) && stage.scene()[id].collider.shape) large.push_back(id);
        } else if (is_small || view.may_see(placed.bounds)) {
            if (add_model(models, view, placed, id, tolerance_) * smallest_collider_pixels * view.scale() < 1)
                large.push_back(id);
        }
    }
    models.submit_objects(list, stage);
    const std::size_t triangles = models.triangles();
    if (triangles > options.triangle_budget) tolerance_ = std::min(tolerance_ * 1.5, 8.0);
    if (triangles < options.triangle_budget / 4) tolerance_ = std::max(tolerance_ / 1.5, finest_tolerance);

    InstanceGroups outlines({.name = "Outline of ",
                             .queue = queue::overlay - 1,
                             .state = DrawState::blended(Shader::outline, DepthTest::always)});
    std::size_t with_normals = 0;
    for (const ObjectId id : options.selection) {
        if (!placements[id].model || id == options.skipped || !view.may_see(placements[id].bounds)) continue;
        add_model(outlines, view, placements[id], id, tolerance_);
        if (options.normals && with_normals++ < 8) draw_normals(sketch, placements[id]);
    }
    outlines.submit_objects(list, stage, palette::selection);
    sketch.flush("Normals");

    if (options.colliders != ColliderStyle::off) {
        if (large.size() > most_colliders) {
            std::ranges::nth_element(large, large.begin() + most_colliders, {},
                                     [&](ObjectId id) { return view.depth(placements[id].bounds.center); });
            large.resize(most_colliders);
        }
        paint_colliders(list, stage, large, options);
    }
    const Aabb bounds = stage.surfaces().bounds();
    if (options.shadows && is_small && !bounds.empty()) list.shadow_region = shadow_region(view, bounds);
    draw_sky(list);
    // A lone model stands on the grid, wherever its file puts it.
    if (options.grid) draw_grid(sketch, stage.surfaces().size() == 1 ? bounds.min.y : 0);
    draw_axis_widget(sketch);
    if (const HudPtr& hud = stage.scene().notes.hud) hud_.paint(list, sketch.font(), hud, options.time);

    ++frame_;
    std::erase_if(colliders_, [&](const auto& entry) {
        return entry.second.last_used + (entry.second.baked == Mat3(1) ? 100 : 2) < frame_;
    });
}

void Painter::paint_colliders(DrawList& list, const Stage& stage, std::span<const ObjectId> ids,
                              const PaintOptions& options) {
    const auto layer = [](const char* name, Shader shader, DepthTest test, int step) {
        return InstanceGroups(
            {.name = name, .queue = queue::transparent - 100 + step, .state = DrawState::blended(shader, test)});
    };
    InstanceGroups shells = layer("Shell of ", Shader::shell, DepthTest::nearer, 0);
    InstanceGroups hidden = layer("Hidden edges of ", Shader::wire, DepthTest::farther, 1);
    InstanceGroups wires = layer("Edges of ", Shader::wire, DepthTest::nearer, 2);
    std::vector<MeshInstance> instances;
    const View& view = list.view;
    for (const ObjectId id : ids) {
        const Object& object = stage.scene()[id];
        if (!object.collider.shape || object.collider.shape->parts().empty()) continue;
        Affine transform = stage.world_transform(id);
        const Aabb box = object.collider.shape->bounds().transformed(transform);
        if (!view.may_see({box.center(), box.diagonal()})) continue;
        const auto add = [&](InstanceGroups& groups, const RenderMeshPtr& mesh, double opacity, Color color = white) {
            const Vec3 offset = transform(mesh->bounds.center) - view.eye();
            groups.add(mesh, Cull::none, static_cast<float>(length(offset)),
                       static_cast<std::uint32_t>(instances.size()));
            instances.push_back(MeshInstance::at(transform.linear, offset, faded(color, opacity)));
        };

        // Edges fade as they crowd, and a mesh too fine to show any is tinted instead.
        const double pixels = box.diagonal() / view.point_size_at(box.center());
        const Shape& first = object.collider.shape->parts()[0];
        const Mesh* mesh = as_mesh(first);
        const double edge_pixels = mesh ? pixels / std::sqrt(static_cast<double>(mesh->triangles.size())) : infinity;
        if (edge_pixels < 2.5 && object.model && object.collider.shape == object.model->surface()) {
            const DetailLevels& looks = object.model->looks();
            add(shells, looks.mesh(looks.level_for(2 * tolerance_ / pixels)), 0.1, palette::of(ShapeType::mesh));
            continue;
        }
        const ColliderLooks& looks = looks_of(object.collider.shape, transform);
        const bool selected = options.selection.size() < 64 && std::ranges::count(options.selection, id) > 0;
        const bool is_hull = type_of(first) == ShapeType::hull;
        const double hull_edge_pixels =
            is_hull ? pixels / std::sqrt(static_cast<double>(looks.wire->indices.size())) : infinity;
        if (hull_edge_pixels < 1.5 && !selected) {
            add(shells, looks.shell, 0.12);
            continue;
        }
        add(wires, looks.wire,
            mesh ? std::clamp(edge_pixels / 30, 0.15, selected ? 0.7 : 0.35)
                 : std::clamp(hull_edge_pixels / 12, 0.2, selected ? 1 : 0.75));
        if (selected && !mesh) add(hidden, looks.wire, 0.25);
        // A skin over the ground or a wall would only tint the whole picture.
        const bool fills_view = pixels * view.scale() > 1.5 * view.size().y && !selected;
        if (options.colliders == ColliderStyle::shells && looks.shell && !fills_view)
            add(shells, looks.shell, selected ? 0.07 : 0.045);
    }
    for (const InstanceGroups* groups : {&shells, &hidden, &wires})
        groups->submit(list, [&](std::uint32_t index) { return instances[index]; });
}

Painter::ColliderLooks& Painter::looks_of(const ColliderPtr& collider, Affine& transform) {
    // Round parts do not stretch with their object, so they are drawn from a copy that is already scaled.
    const auto is_round = [](const Shape& part) {
        return type_of(part) == ShapeType::sphere || type_of(part) == ShapeType::capsule;
    };
    const Vec3 scale = column_lengths(transform.linear);
    Mat3 baked(1);
    if (max_component(scale) > min_component(scale) * 1.0001 && std::ranges::any_of(collider->parts(), is_round))
        std::swap(baked, transform.linear);

    auto [entry, end] = colliders_.equal_range(collider.get());
    while (entry != end && entry->second.baked != baked) ++entry;
    if (entry == end) {
        std::vector<Shape> parts;
        std::vector<Color> colors;
        for (const Shape& part : collider->parts()) {
            parts.push_back(baked == Mat3(1) ? part : transformed(part, Affine{baked}));
            colors.push_back(palette::of(type_of(part)));
        }
        const std::string name = fmt::format("{} collider", parts.size() == 1 ? type_name(parts[0]) : "compound");
        entry = colliders_.insert({collider.get(),
                                   {collider, baked, make_wireframe(parts, colors, name),
                                    is_solid(parts[0]) ? make_shells(parts, colors, name) : nullptr}});
    }
    entry->second.last_used = frame_;
    return entry->second;
}

DrawList Painter::paint_for_picking(const View& view, const Stage& stage, LayerMask layers) {
    DrawList list{view};
    InstanceGroups models({});
    for (ObjectId id = 0; id < stage.placements().size(); ++id) {
        const Placement& placed = stage.placements()[id];
        if (placed.model && (layers >> placed.layer & 1) != 0 && view.may_see(placed.bounds))
            add_model(models, view, placed, id, 0);
    }
    models.submit_objects(list, stage);
    return list;
}

}  // namespace hitlab
