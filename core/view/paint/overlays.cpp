#include "core/view/paint/overlays.hpp"

#include <bit>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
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

/// Maps a value from 0 to 1 to a colour. Brightness rises monotonically, so the map also reads without hue.
Color heat_color(double heat) {
    constexpr std::array stops{rgb(0x0b0b26), rgb(0x46127a), rgb(0xa62d6b),
                               rgb(0xee6a2c), rgb(0xfac53a), rgb(0xffffd9)};
    const double place = std::clamp(heat, 0.0, 0.9999) * (stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return to_color(mix(to_unit(stops[below]), to_unit(stops[below + 1]), static_cast<float>(glm::fract(place))));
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

void draw_skeleton(Sketch& sketch, const Rig& rig, const ClipTime& at, const Affine& to_world) {
    assert(at.clip < std::ssize(rig.tree().clips));
    const AssetTree& tree = rig.tree();
    const std::vector<Affine> places =
        at.clip < 0 ? rig.rest() : world_transforms(tree, TreePose::in_clip(tree, tree.clips[at.clip], at.seconds));
    // These record whether each bone has skin weights, and whether one of its ancestors has.
    std::vector<bool> moves_mesh(places.size()), is_carried(places.size()), is_drawn(places.size());
    for (const Skin::Bone& anchor : rig.anchors()) moves_mesh[anchor.node] = true;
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

CostMap::CostMap(const World& world, const View& view, int cell) {
    assert(cell > 0);
    const ProfileScope scope("Cost map");
    const glm::ivec2 cells = max(view.size() / cell, glm::ivec2(1));
    const std::vector<Ray> rays = view.rays(cells);
    work_.resize(rays.size());
    parallel_for(rays.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            QueryStats stats;
            raycast(world, rays[i], {}, &stats);
            work_[i] = static_cast<int>(stats.node_visits + stats.shape_tests);
        }
    });
    // The scale ends at a power of two above the 99.8th percentile, so that it holds still as the camera moves.
    std::vector<int> sorted = work_;
    const auto high = sorted.begin() + std::ssize(sorted) * 998 / 1000;
    std::ranges::nth_element(sorted, high);
    top_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(*high, top_))));

    picture_ = std::make_shared<Image>(Image{cells.x, cells.y, {}, 1});
    for (const int work : work_) {
        picture_->pixels.push_back(heat_color(std::sqrt(static_cast<double>(work) / top_)));
        mean_ += work / static_cast<double>(work_.size());
    }
}

void CostMap::draw(Sketch& sketch) const {
    const glm::vec2 size(sketch.view().size());
    std::vector<FlatVertex> cover;
    ScreenShapes(cover, sketch.view().size()).quad({{0, 0}, size}, faded(white, 0.88), {{0, 0}, {1, 1}});
    DrawItem item{.name = "Cost map",
                  .queue = queue::transparent - 200,
                  .state = DrawState::blended(Shader::flat, DepthTest::always)};
    item.state.texture = picture_;
    sketch.list().add(std::move(item), cover);

    const auto scale = static_cast<float>(sketch.view().scale());
    const int pixels = static_cast<int>(11 * scale);
    const auto at = [&](float x, float y) { return glm::vec2(x * scale, size.y - (150 - y) * scale); };
    ScreenShapes screen = sketch.screen();
    screen.rounded({at(8, 0), at(228, 62)}, 6 * scale, faded(palette::ink, 0.85));
    screen.text(sketch.font(), fmt::format("Nodes + shape tests, mean {:.1f}", mean_), at(18, 14), pixels,
                palette::text);
    for (int step = 0; step < 50; ++step)
        screen.quad({at(18 + 4.0F * static_cast<float>(step), 27), at(22 + 4.0F * static_cast<float>(step), 39)},
                    heat_color(step / 49.0));
    for (const int half : {0, 1, 2}) {
        const std::string label = std::to_string(top_ * half * half / 4);
        const float share = static_cast<float>(half) / 2;
        screen.text(sketch.font(), label,
                    at(18 + 200 * share, 50) - glm::vec2(sketch.font().width(label, pixels) * share, 0), pixels,
                    palette::muted);
    }
    sketch.flush("Cost legend");
}

}  // namespace hitlab
