#include "core/view/paint/specks.hpp"

#include <cassert>

#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Under this radius in pixels, nobody can tell a triangle from a square.
constexpr double max_triangle_pixels = 2.5;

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

void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids) {
    static const RenderMeshPtr quad = make_patch(4, "Specks"), triangle = make_patch(3, "Smallest specks");
    const auto smallest = std::ranges::partition(ids, [&](ObjectId id) {
        const Sphere& bounds = stage.placements()[id].bounds;
        return bounds.radius > max_triangle_pixels * list.view.pixel_size(list.view.depth(bounds.center));
    });
    list.instances.reserve(list.instances.size() + ids.size());
    draw_patches(list, stage, ids.first(ids.size() - smallest.size()), quad);
    draw_patches(list, stage, smallest, triangle);
}

}  // namespace hitlab
