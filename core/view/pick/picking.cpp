#include "core/view/pick/picking.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"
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

class CursorSnapper {
public:
    CursorSnapper(const Stage& stage, const View& view, const Vec2& pixel, LayerMask layers)
        : stage_(stage), view_(view), pixel_(pixel), layers_(layers), reach_(snapping_reach * view.scale()) {}

    [[nodiscard]] std::optional<Hit> seen_at(const Vec2& pixel) const {
        return raycast(stage_.surfaces(), view_.ray(pixel), {layers_, true});
    }

    /// Returns one hit for each triangle that is visible near the pixel. The rays fill a disc in a Fibonacci spiral.
    /// The disc is wider than the reach, because very little of a corner that points at the cursor lies within the
    /// reach.
    [[nodiscard]] std::vector<Hit> triangles_around() const {
        constexpr int rays = 96;
        std::vector<Hit> hits;
        for (int i = 0; i < rays; ++i) {
            const double angle = 2 * pi * std::numbers::phi * i;
            const double radius = 1.6 * reach_ * std::sqrt(static_cast<double>(i) / rays);
            const std::optional<Hit> hit = seen_at(pixel_ + Vec2(std::cos(angle), std::sin(angle)) * radius);
            const auto is_same = [&](const Hit& other) {
                return other.object == hit->object && other.triangle == hit->triangle;
            };
            if (hit && hit->triangle != no_triangle && std::ranges::none_of(hits, is_same)) hits.push_back(*hit);
        }
        return hits;
    }

    void offer_vertices(const Hit& hit) {
        for (const Vec3& corner : corners_of(hit)) {
            if (is_better(corner)) take(hit, corner, SnappedPoint::Feature::vertex, {corner, corner});
        }
    }

    void offer_edges(const Hit& hit) {
        const Corners corners = corners_of(hit);
        const Ray ray = view_.ray(pixel_);
        const auto across_ray = [&](const Vec3& point) { return cross(point - ray.origin, ray.direction); };
        for (int i = 0; i < 3; ++i) {
            const Vec3& a = corners[i];
            const Vec3& b = corners[(i + 1) % 3];
            const Vec3 point = mix(a, b, segment_fraction(across_ray(a), across_ray(b), Vec3(0)));
            const Vec3 outward = normalize_or(cross(b - a, area_normal(corners)), Vec3(0));
            if (is_better(point) && !goes_on_flat(hit.object, (a + b) / 2.0, outward * distance(a, b)))
                take(hit, point, SnappedPoint::Feature::edge, {a, b});
        }
    }

    [[nodiscard]] const std::optional<SnappedPoint>& best() const { return best_; }

private:
    [[nodiscard]] Corners corners_of(const Hit& hit) const {
        Corners corners = as_mesh(stage_.surface_of(hit.object)->parts()[0])->corners(hit.triangle);
        const Affine to_world = stage_.world_transform(hit.object);
        for (Vec3& corner : corners) corner = to_world(corner);
        return corners;
    }

    [[nodiscard]] double pixels_to(const Vec3& point) const {
        const std::optional<Vec2> pixel = view_.pixel(point);
        return pixel ? distance(*pixel, pixel_) : infinity;
    }

    /// Whether a point is visible and nearer to the cursor than the best so far. Surfaces within one UI point do not
    /// hide it.
    [[nodiscard]] bool is_better(const Vec3& point) const {
        if (pixels_to(point) >= (best_ ? pixels_to(best_->hit.point) : reach_)) return false;
        Ray sight = view_.ray(view_.pixel(point).value_or(pixel_));
        sight.max_distance = distance(sight.origin, point) - view_.point_size_at(point);
        return !view_.is_cut_away(point) && !any_hit(stage_.surfaces(), sight, 0, {layers_, true});
    }

    /// Whether an object's surface is still there, to within a tenth of a degree, a short step past an edge.
    [[nodiscard]] bool goes_on_flat(ObjectId object, const Vec3& middle, const Vec3& outward) const {
        const Vec3 step = outward * 1e-4;
        std::vector<Hit> touched;
        overlap_sphere(stage_.surfaces(), {middle + step, 2e-3 * length(step)}, touched, layers_);
        return std::ranges::count(touched, object, &Hit::object) > 0;
    }

    void take(Hit hit, const Vec3& point, SnappedPoint::Feature feature, const std::pair<Vec3, Vec3>& edge) {
        hit.point = point;
        hit.distance = distance(view_.ray(pixel_).origin, point);
        best_ = {hit, feature, edge};
    }

    const Stage& stage_;
    const View& view_;
    Vec2 pixel_;
    LayerMask layers_;
    double reach_;
    std::optional<SnappedPoint> best_;
};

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
    const Ray sight = view.ray(pixel);
    ObjectId best = no_object;
    std::pair best_rank(true, infinity);
    for (ObjectId id = 0; id < stage_.placements().size(); ++id) {
        const Stage::Placement& placed = stage_.placements()[id];
        // A test against the bounding sphere rejects nearly every object.
        if (!is_drawn_on(placed, layers_) ||
            length_squared(cross(placed.bounds.center - sight.origin, sight.direction)) > square(placed.bounds.radius))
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

std::optional<SnappedPoint> snap_to_surface(const Stage& stage, const View& view, const Vec2& pixel, SnapTo wanted,
                                            LayerMask layers) {
    CursorSnapper snapper(stage, view, pixel, layers);
    const std::vector<Hit> around = wanted == SnapTo::nothing ? std::vector<Hit>() : snapper.triangles_around();
    if (wanted != SnapTo::edges) {
        for (const Hit& hit : around) snapper.offer_vertices(hit);
    }
    if (wanted != SnapTo::vertices && !snapper.best()) {
        for (const Hit& hit : around) snapper.offer_edges(hit);
    }
    if (snapper.best()) return snapper.best();
    const std::optional<Hit> under = snapper.seen_at(pixel);
    return under ? std::optional(SnappedPoint{*under}) : std::nullopt;
}

}  // namespace hitlab
