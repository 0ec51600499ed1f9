#include "core/view/pick/picking.hpp"

#include <cassert>

#include "core/fit/bounding.hpp"
#include "core/geometry/outline.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {
namespace {

bool is_drawn_on(const Stage::Placement& placed, LayerMask layers) {
    return placed.model && (layers >> placed.layer & 1) != 0;
}

std::vector<ObjectId> drawn_objects(const Stage& stage, LayerMask layers) {
    std::vector<ObjectId> ids;
    for (ObjectId id = 0; id < stage.placements().size(); ++id) {
        if (is_drawn_on(stage.placements()[id], layers)) ids.push_back(id);
    }
    return ids;
}

std::vector<Vec3> positions_of(const Stage& stage, std::span<const ObjectId> ids) {
    std::vector<Vec3> positions;
    for (const ObjectId id : ids) positions.push_back(stage.world_transform(id).offset);
    return positions;
}

bool outline_holds(std::span<const Vec2> outline, const Vec2& point) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (cross(outline[(i + 1) % outline.size()] - outline[i], point - outline[i]) < 0) return false;
    }
    return outline.size() >= 3;
}

}  // namespace

FormulaPicker::FormulaPicker(const Stage& stage, LayerMask layers)
    : ids_(drawn_objects(stage, layers)), positions_(positions_of(stage, ids_)) {}

void FormulaPicker::pick(const Ray& ray, double threshold, FormulaForm form, std::vector<ObjectId>& hits) const {
    positions_.near_line(ray.origin, ray.origin + normalize_or(ray.direction, Vec3(0)) * ray.max_distance, threshold,
                         form, hits);
    for (ObjectId& hit : hits) hit = ids_[hit];
}

ScreenPicker::ScreenPicker(const Stage& stage, LayerMask layers) : stage_(stage), layers_(layers) {
    for (const AssetPtr& asset : stage.scene().assets()) {
        std::vector<Vec3> points = extreme_points(compacted(asset->model().mesh).vertices, 96);
        for (Vec3& point : points) point -= asset->bounds().center();
        corners_[asset.get()] = std::move(points);
    }
}

std::vector<Vec2> ScreenPicker::outline(const View& view, ObjectId id) const {
    assert(stage_.placements()[id].model);
    const Stage::Placement& placed = stage_.placements()[id];
    const double nearest = 2 * view.near();
    std::vector<Vec3> seen, behind;
    for (const Vec3& corner : corners_.at(placed.model)) {
        const Vec3 point = placed.bounds.center + Mat3(placed.linear) * corner;
        (view.depth(point) >= nearest ? seen : behind).push_back(point);
    }
    std::vector<Vec2> pixels;
    const auto add = [&](const Vec3& point) {
        if (const std::optional<Vec2> pixel = view.pixel(point)) pixels.push_back(*pixel);
    };
    for (const Vec3& point : seen) {
        add(point);
        for (const Vec3& other : behind)
            add(mix(point, other, (view.depth(point) - nearest) / (view.depth(point) - view.depth(other))));
    }
    std::vector<Vec2> corners;
    if (pixels.size() < 3) return corners;
    for (const std::uint32_t index : convex_outline(pixels)) corners.push_back(pixels[index]);
    return corners;
}

ObjectId ScreenPicker::pick(const View& view, const Vec2& pixel) const {
    const Vec3 sight = view.ray(pixel).direction;
    ObjectId best = no_object;
    std::pair best_rank(true, infinity);
    for (ObjectId id = 0; id < stage_.placements().size(); ++id) {
        const Stage::Placement& placed = stage_.placements()[id];
        // A test against the bounding sphere rejects nearly every object.
        if (!is_drawn_on(placed, layers_) ||
            length_squared(cross(placed.bounds.center - view.eye(), sight)) > square(placed.bounds.radius))
            continue;
        const double depth = view.depth(placed.bounds.center);
        const std::pair rank(depth < placed.bounds.radius, depth);
        if (rank >= best_rank || !outline_holds(outline(view, id), pixel)) continue;
        best = id;
        best_rank = rank;
    }
    return best;
}

Frame depth_pick_frame(const Stage& stage, const View& view, const Ray& ray, LayerMask layers) {
    // The camera's field of view is one pixel, so that nearly everything is culled.
    const Camera narrow{ray.origin, ray.at(view.camera().focus_distance()),
                        view.camera().field_of_view / view.size().y};
    return sort_and_batch(Painter::paint_for_picking(View(narrow, {1, 1}), stage, layers));
}

ObjectId object_at_depth(const Stage& stage, const Ray& ray, double depth, LayerMask layers) {
    const std::optional<Hit> nearest = closest_point(stage.surfaces(), ray.at(depth), infinity, layers);
    return nearest ? nearest->object : no_object;
}

Disagreement Disagreement::between(std::vector<ObjectId> answer, std::vector<ObjectId> exact) {
    std::ranges::sort(answer);
    std::ranges::sort(exact);
    Disagreement result;
    std::ranges::set_difference(answer, exact, std::back_inserter(result.false_hits));
    std::ranges::set_difference(exact, answer, std::back_inserter(result.misses));
    return result;
}

}  // namespace hitlab
