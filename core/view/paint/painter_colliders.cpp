// The part of Painter that draws colliders.

#include <cassert>

#include "core/view/draw/asset_meshes.hpp"
#include "core/view/paint/instance_groups.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {
namespace {

/// Below these sizes on screen, a character's hitboxes are left out or drawn as edges only, so as not to hide it.
constexpr double min_hitboxes_pixels = 160, min_shells_pixels = 400;

/// Returns the approximate length on screen of a mesh's edges, if the whole mesh is `pixels` across.
double edge_pixels(const Mesh& mesh, double pixels) {
    return pixels / std::sqrt(static_cast<double>(mesh.triangles.size()));
}

}  // namespace

/// Collects the translucent items that colliders are drawn with.
class Painter::ColliderLayers {
public:
    InstanceGroups shells = layer("Shell of ", Shader::shell, DepthTest::nearer, 0);
    InstanceGroups hidden = layer("Hidden edges of ", Shader::wire, DepthTest::farther, 1);
    InstanceGroups wires = layer("Edges of ", Shader::wire, DepthTest::nearer, 2);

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
        for (const InstanceGroups* groups : {&shells, &hidden, &wires}) {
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

    static InstanceGroups layer(const char* name, Shader shader, DepthTest test, int step) {
        return InstanceGroups(
            {.name = name, .queue = queue::transparent - 100 + step, .state = DrawState::blended(shader, test)});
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

        // A mesh that is too fine to show its edges is tinted instead, as is one that moves.
        const double pixels = box.diagonal() / view.point_size_at(box.center());
        const bool is_trigger = object.is_trigger();
        const bool is_own_mesh = object.model && collider == object.model->surface();
        if (is_own_mesh && (figure || edge_pixels(*as_mesh(collider->parts()[0]), pixels) < 2.5)) {
            const DetailLevels& levels = detail_levels(stage.placements()[id]);
            layers.add(layers.shells, levels.mesh(levels.level_for(2 * tolerance_ / pixels)), transform,
                       faded(is_trigger ? palette::trigger : palette::of(ShapeType::mesh), 0.1), figure);
            continue;
        }
        const bool selected = options.selection.size() < 64 && std::ranges::count(options.selection, id) > 0;
        if (!figure || figure->parts.empty()) {
            paint_collider(layers, collider, transform, selected, is_trigger, options.colliders);
        } else if (selected || pixels >= min_hitboxes_pixels) {
            const std::vector<ColliderPtr>& parts = parts_of(collider, is_trigger);
            const ColliderStyle style =
                selected || pixels >= min_shells_pixels ? options.colliders : ColliderStyle::wireframe;
            for (std::size_t i = 0; i < parts.size(); ++i)
                paint_collider(layers, parts[i], transform * figure->parts[i], selected, is_trigger, style);
        }
    }
    layers.submit();
}

void Painter::paint_collider(ColliderLayers& layers, const ColliderPtr& collider, Affine transform, bool selected,
                             bool is_trigger, ColliderStyle style) {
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
    add(layers.wires, meshes.wire,
        mesh ? std::clamp(edge_pixels(*mesh, pixels) / 30, 0.15, selected ? 0.7 : 0.35)
             : std::clamp(hull_edge_pixels / 12, 0.2, selected ? 1 : 0.75));
    if ((selected || is_trigger) && !mesh) add(layers.hidden, meshes.wire, 0.25);
    // A shell over the ground or a wall would only tint the whole picture.
    const bool fills_view = pixels * view.scale() > 1.5 * view.size().y && !selected;
    if (style == ColliderStyle::shells && meshes.shell && !fills_view)
        add(layers.shells, meshes.shell, selected ? 0.07 : 0.045);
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
