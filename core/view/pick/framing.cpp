#include "core/view/pick/framing.hpp"

#include "core/query/query.hpp"

namespace hitlab {
namespace {

/// What is this many times as large as the rest is its backdrop. A scene under this many metres across has none.
constexpr double dwarfing = 1.5, smallest_backdrop = 8;

bool stops_things(const Object& object) {
    return object.collider.shape && !object.collider.shape->parts().empty() && !object.is_trigger();
}

/// Returns the shown objects, without the clouds and the sea of a level: what has no collider, and lies apart from all
/// that has one or dwarfs it.
std::vector<ObjectId> foreground(const Stage& stage) {
    std::vector<ObjectId> ids = stage.scene().all();
    std::erase_if(ids, [&](ObjectId id) { return !stage.is_shown(id); });
    const Aabb solid = stage.colliders().bounds();
    if (solid.empty() || solid.diagonal() < std::max(smallest_backdrop, 0.1 * stage.bounds().diagonal())) return ids;
    std::erase_if(ids, [&](ObjectId id) {
        const Object& object = stage.scene()[id];
        if (stops_things(object)) return false;
        if (!object.model) return true;
        const Aabb box = object.model->bounds().transformed(stage.world_transform(id));
        return !box.overlaps(solid) || box.diagonal() > dwarfing * solid.diagonal();
    });
    return ids;
}

struct Details {
    /// The bounds of some thousands of the triangles. An object without a model counts as one.
    std::vector<Aabb> sample;
    Aabb all;
};

Details foreground_details(const Stage& stage) {
    constexpr std::size_t budget = 40'000;
    const std::vector<ObjectId> ids = foreground(stage);
    const std::size_t object_step = 1 + ids.size() / (budget / 4);
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < ids.size(); i += object_step) {
        if (const Asset* model = stage.placements()[ids[i]].model) triangles += model->model().mesh.triangles.size();
    }
    Details details{.all = stage.bounds()};
    Aabb all;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Object& object = stage.scene()[ids[i]];
        if (!object.model && !stops_things(object)) continue;
        const Affine to_world = stage.world_transform(ids[i]);
        const Aabb box =
            (object.model ? object.model->bounds() : object.collider.shape->bounds()).transformed(to_world);
        all.grow(box);
        if (i % object_step > 0) continue;
        if (!object.model) details.sample.push_back(box);
        const std::size_t count = object.model ? object.model->model().mesh.triangles.size() : 0;
        for (std::size_t triangle = 0; triangle < count; triangle += 1 + triangles / budget)
            details.sample.push_back(Aabb::of(object.model->model().mesh.corners(triangle)).transformed(to_world));
    }
    // The stage's own bounds also allow for clips and poses.
    if (all.diagonal() > smallest_backdrop && all.diagonal() < 0.9 * details.all.diagonal()) details.all = all;
    return details;
}

/// Returns the box that holds the middle four fifths of the details along each axis. A large one counts for more, so
/// that a finely modelled prop does not outweigh the level that it stands in.
Aabb densest_part(std::vector<Aabb> details) {
    const auto weight = [](const Aabb& detail) { return std::sqrt(detail.diagonal()); };
    double total = 0;
    for (const Aabb& detail : details) total += weight(detail);
    Aabb box;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(details, {}, [&](const Aabb& detail) { return detail.center()[axis]; });
        double passed = 0;
        for (const Aabb& detail : details) {
            if (passed <= 0.1 * total) box.min[axis] = detail.center()[axis];
            if (passed <= 0.9 * total) box.max[axis] = detail.center()[axis];
            passed += weight(detail);
        }
    }
    return box;
}

Aabb main_bounds_of(const Stage& stage, const Details& found) {
    // A detail joins the box if it is within this share of the box's diagonal from it, and not much larger.
    constexpr double near_share = 0.25;
    constexpr int max_rounds = 40;
    const auto& [details, all] = found;
    if (details.empty() || stage.model_count() == 0) return all;
    std::vector<Aabb> small = details;
    std::erase_if(small, [&](const Aabb& detail) { return detail.diagonal() > found.all.diagonal() / 2; });
    if (small.empty()) return all;
    Aabb box = densest_part(std::move(small));
    for (int round = 0; round < max_rounds; ++round) {
        const double size = box.diagonal();
        const Aabb near = box.inflated(near_share * size);
        for (const Aabb& detail : details) {
            if (detail.diagonal() <= dwarfing * size && near.overlaps(detail)) box.grow(detail);
        }
        if (box.diagonal() == size) break;
    }
    // The rest of a single prop, or of a small scene, is worth seeing too.
    constexpr double speck_share = 0.35;
    return box.diagonal() > 0 && box.diagonal() < speck_share * all.diagonal() && all.diagonal() > smallest_backdrop
               ? box
               : all;
}

/// Moves a camera that sees all of `box` as near as it can get and still see the details in it, with room at the sides.
void close_in(Camera& camera, const Aabb& box, const std::vector<Aabb>& details, double aspect, bool may_pan) {
    constexpr double margin = 1.2;
    const Mat3 axes = camera.axes();
    const Vec2 slopes = Vec2(aspect, 1) * std::tan(glm::radians(camera.field_of_view) / 2) / margin;
    // These are the offsets of the frustum's sides when they touch the details: right and top, and left and bottom.
    Vec2 high(-infinity), low(-infinity);
    for (const Aabb& detail : details) {
        const bool is_within = box.inflated(1e-3 * box.diagonal()).overlaps({detail.max, detail.min});
        for (int i = 0; is_within && i < 8; ++i) {
            const Vec3 corner = (Box{detail.center(), detail.size() / 2.0}.corner(i) - box.center()) * axes;
            high = max(high, Vec2(corner) + slopes * corner.z);
            low = max(low, -Vec2(corner) + slopes * corner.z);
        }
    }
    if (!may_pan) high = low = max(high, low);
    const Vec2 needed = (high + low) / (2.0 * slopes);
    // What has no model, or was not sampled, must not be left far outside.
    const double away = std::max({needed.x, needed.y, 0.55 * camera.focus_distance()});
    if (!std::isfinite(high.x + high.y)) return;
    camera.target = box.center() + axes * Vec3((high - low) / 2.0, 0);
    camera.position = camera.target + axes[2] * away;
}

}  // namespace

Aabb main_bounds(const Stage& stage) {
    return main_bounds_of(stage, foreground_details(stage));
}

Camera opening_camera(const Stage& stage, double aspect) {
    const Details details = foreground_details(stage);
    const Aabb box = main_bounds_of(stage, details);
    const bool is_level = !box.empty() && std::min(box.size().x, box.size().z) > std::max(8.0, 1.2 * box.size().y);
    Camera camera{is_level ? Vec3(3.5, 7, 7) : Vec3(3, 2.5, 8)};
    camera.frame(box, aspect);
    if (!stage.has_figures()) close_in(camera, box, details.sample, aspect, is_level);
    return camera;
}

double roof_cut_height(const World& surfaces, const Aabb& box) {
    constexpr int columns = 40, max_layers = 16;
    // A room is at least this share of the box high, or as high as a person. It is cut at about head height.
    const double min_room = std::min(0.2 * box.size().y, 1.7), max_cut = std::max(2.2, 0.05 * box.size().y);
    struct Room {
        double floor, height;
    };
    std::vector<Room> rooms;
    std::vector<double> bottoms;
    for (int i = 0; i < columns * columns; ++i) {
        Vec3 point = mix(box.min, box.max,
                         Vec3((i % columns + 0.5) / columns, 1.01, (std::floor(i / double{columns}) + 0.5) / columns));
        std::vector<Hit> layers;
        for (std::optional<Hit> hit;
             std::ssize(layers) < max_layers && (hit = raycast(surfaces, {point, -upward}, {all_layers, true}));) {
            layers.push_back(*hit);
            point = hit->point - upward * (1e-5 * box.diagonal());
        }
        if (!layers.empty()) bottoms.push_back(layers.back().point.y);
        for (std::size_t below = 1; below < layers.size(); ++below) {
            const double floor = layers[below].point.y, height = layers[below - 1].point.y - floor;
            // The underside of a solid is no floor: from above, only its back face is hit.
            const bool faces_up =
                raycast(surfaces, {layers[below].point + upward * (height / 2), -upward, height * 0.5001}, {all_layers})
                    .has_value();
            if (height > min_room && layers[below].normal.y > 0.9 && faces_up) rooms.push_back({floor, height});
        }
    }
    if (rooms.empty()) return box.center().y;
    // The cut that opens the most rooms wins, less the places where it would leave nothing at all.
    const auto cut_of = [&](const Room& room) { return room.floor + std::min(0.7 * room.height, max_cut); };
    const auto opened_by = [&](const Room& candidate) {
        const double cut = cut_of(candidate);
        double worth = -static_cast<double>(std::ranges::count_if(bottoms, [&](double y) { return y > cut; }));
        for (const Room& room : rooms) {
            // Walls that are cut low count for less, and so does the space under a chair.
            const double kept = std::clamp((cut - room.floor) / (cut_of(room) - room.floor), 0.0, 1.0);
            if (cut < room.floor + room.height) worth += kept * square(std::min(room.height / max_cut, 1.0));
        }
        return worth;
    };
    return cut_of(std::ranges::max(rooms, {}, opened_by));
}

}  // namespace hitlab
