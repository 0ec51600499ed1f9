#include "core/view/paint/overlays.hpp"

#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Returns a regular polygon with the area of the unit disc, whose normals lean outward like a sphere's.
RenderMeshPtr make_patch(std::uint32_t corners, std::string name) {
    assert(corners >= 3);
    const double step = 2 * pi / corners, radius = std::sqrt(step / std::sin(step));
    auto patch = std::make_shared<RenderMesh>(RenderMesh{std::move(name), {Vec3(0), radius}});
    for (std::uint32_t i = 0; i < corners; ++i) {
        const Vec2 outward(std::cos((i + 0.5) * step), std::sin((i + 0.5) * step));
        patch->vertices.push_back({{outward * radius, 0}, {normalize(Vec3(outward * radius, 0.5)) * 127.0, 0}});
        if (i >= 2) patch->indices.insert(patch->indices.end(), {0, i - 1, i});
    }
    patch->sections = {{0, static_cast<std::uint32_t>(patch->indices.size())}};
    return patch;
}

void draw_patches(DrawList& list, const Stage& stage, std::span<const ObjectId> ids, const RenderMeshPtr& patch) {
    if (ids.empty()) return;
    const glm::mat3 quarter(0, 1, 0, -1, 0, 0, 0, 0, 1);
    const std::array quarter_turns{glm::mat3(1), quarter, quarter * quarter, transpose(quarter)};
    const glm::mat3 view(list.view.axes());
    DrawItem& item = list.items.emplace_back(DrawItem{.name = patch->name, .mesh = patch});
    item.first = static_cast<std::uint32_t>(list.instances.size());
    item.count = static_cast<std::uint32_t>(ids.size());
    // Specks are drawn after the meshes, which are nearer or larger.
    item.distance = std::numeric_limits<float>::max();
    for (const ObjectId id : ids) {
        const Stage::Placement& placed = stage.placements()[id];
        const Speck& speck = detail_levels(*placed.model).speck();
        // The ellipsoid's outline is an ellipse, and these are two conjugate radii of it.
        const glm::vec3 across = view[0] * placed.linear * speck.axes, up = view[1] * placed.linear * speck.axes;
        const float width = length(across), slant = width > 0 ? dot(across, up) / width : 0;
        const float height = std::sqrt(std::max(dot(up, up) - slant * slant, 0.0F));
        // The patches get different rotations, or their corners would line up in a pattern.
        const glm::mat3 linear =
            glm::mat3(view[0] * width + view[1] * slant, view[1] * height, view[2] * std::min(width, height)) *
            quarter_turns[id % 4];
        const glm::vec3 center = glm::vec3(placed.bounds.center - list.view.eye()) + placed.linear * speck.center;
        list.instances.push_back(
            MeshInstance::at(linear, center, glm::ivec4(placed.color) * glm::ivec4(speck.color) / 255));
    }
}

}  // namespace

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

void draw_grid(Sketch& sketch, int normal, double level) {
    const double spacing = grid_spacing(sketch.view());
    const Vec3& focus = sketch.view().camera().target;
    const double reach = 2.2 * sketch.view().camera().focus_distance();
    // Close lines fade out before the spacing jumps to ten times as much.
    const double fine_strength = std::clamp(9 * spacing / reach, 0.2, 0.7);
    for (const int along : {(normal + 2) % 3, (normal + 1) % 3}) {
        const int across = 3 - normal - along;
        const double middle = std::round(focus[across] / spacing);
        for (int step = -static_cast<int>(reach / spacing); step * spacing <= reach; ++step) {
            const double index = middle + step;
            Vec3 center = focus;
            center[normal] = level;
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

void draw_skeleton(Sketch& sketch, const Rig& rig, std::span<const Affine> places, const Affine& to_world) {
    assert(places.size() == rig.rest().size());
    // These record whether each bone has skin weights, and whether one of its ancestors has.
    std::vector<bool> moves_mesh(places.size()), is_carried(places.size()), is_drawn(places.size());
    for (const Skin::Bone& anchor : rig.anchors()) moves_mesh[rig.bone_of(anchor.node)] = true;
    for (const int bone : rig.bones()) {
        const int above = rig.bone_above(bone);
        is_carried[bone] = above >= 0 && (moves_mesh[above] || is_carried[above]);
    }
    std::vector<Vec3> joints;
    for (auto bone = rig.bones().rbegin(); bone != rig.bones().rend(); ++bone) {
        if (!moves_mesh[*bone] && !is_drawn[*bone]) continue;
        joints.push_back(to_world(places[*bone].offset));
        if (!is_carried[*bone]) continue;
        is_drawn[rig.bone_above(*bone)] = true;
        const Vec3 parent = to_world(places[rig.bone_above(*bone)].offset);
        sketch.line(parent, joints.back(), {faded(palette::ink, 0.55), 4, Occlusion::on_top});
        sketch.line(parent, joints.back(), {faded(white, 0.9), 1.6, Occlusion::on_top});
    }
    for (const Vec3& joint : joints) {
        sketch.dot(joint, {faded(palette::ink, 0.8), 7.5, Occlusion::on_top});
        sketch.dot(joint, {white, 4.5, Occlusion::on_top});
    }
    sketch.flush("Skeleton");
}

void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids, double max_pixels) {
    // Under a radius of 2.5 pixels, nobody can tell a triangle from a square. Large specks are seen only in motion.
    const double max_triangle_pixels = std::max(2.5, max_pixels - 2);
    static const RenderMeshPtr quad = make_patch(4, "Specks"), triangle = make_patch(3, "Smallest specks");
    const auto smallest = std::ranges::partition(ids, [&](ObjectId id) {
        const Sphere& bounds = stage.placements()[id].bounds;
        return bounds.radius > max_triangle_pixels * list.view.pixel_size(list.view.depth(bounds.center));
    });
    list.instances.reserve(list.instances.size() + ids.size());
    draw_patches(list, stage, ids.first(ids.size() - smallest.size()), quad);
    draw_patches(list, stage, smallest, triangle);
}

RenderMeshPtr section_lines(const Stage& stage, const Plane& plane) {
    constexpr std::size_t max_triangles = 4'000'000;
    const Vec3 middle = stage.visible_bounds().center();
    auto lines =
        std::make_shared<RenderMesh>(RenderMesh{"section", {middle, stage.visible_bounds().diagonal() / 2}, true});
    std::size_t triangles = 0;
    for (ObjectId id = 0; id < stage.placements().size() && triangles < max_triangles; ++id) {
        const Stage::Placement& placed = stage.placements()[id];
        if (!placed.model || std::abs(plane.height(placed.bounds.center)) > placed.bounds.radius) continue;
        const ColliderPtr surface = stage.surface_of(id);
        const Mesh& mesh = *as_mesh(surface->parts()[0]);
        const Affine to_world = stage.world_transform(id);
        std::vector<double> heights;
        for (const Vec3& vertex : mesh.vertices) heights.push_back(plane.height(to_world(vertex)));
        for (const Triangle& triangle : mesh.triangles) {
            // A triangle is crossed at two edges or at none.
            for (int i = 0; i < 3; ++i) {
                const std::uint32_t a = triangle[i], b = triangle[(i + 1) % 3];
                if ((heights[a] > 0) == (heights[b] > 0)) continue;
                const Vec3 point = mix(mesh.vertices[a], mesh.vertices[b], heights[a] / (heights[a] - heights[b]));
                lines->indices.push_back(static_cast<std::uint32_t>(lines->vertices.size()));
                lines->vertices.push_back({to_world(point) - middle});
            }
        }
        triangles += mesh.triangles.size();
    }
    return lines->indices.empty() ? nullptr : lines;
}

}  // namespace hitlab
