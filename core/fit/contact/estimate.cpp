#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

/// A piece whose hull needs more planes pushed in than this is better cut.
constexpr int max_shaves = 4;
constexpr std::size_t min_rough_corners = 48;
constexpr int max_rough_corners = 256;
/// A hull with as many corners as are allowed may miss its piece by this many gaps.
constexpr double max_miss = 0.7;
/// Even the shallowest witness adds this much to the violation.
constexpr double least_violation = 0.3;
/// A plain hull spans the air with slanted faces over at most this share of its area.
constexpr double max_spanning_share = 0.06;

/// Returns whether a hull, clipped by `shaves`, is still near all of its piece and still touches its neighbours.
bool survives_shaves(const Task& task, const ModelPiece& piece, const RoughHull& hull, std::span<const Plane> shaves) {
    const Polytope shaved = Polytope(bounding_box(hull.corners, task.frame)).clipped_by(shaves).clipped_by(hull.planes);
    if (shaved.empty()) return false;
    for (const Vec3& corner : hull.corners) {
        if (height_above(shaves, corner) > 0 && shaved.distance_to(corner) > task.tolerance.shaved) return false;
    }
    const std::vector<Vec3> corners = shaved.corners();
    return std::ranges::all_of(piece.cuts, [&](const Plane& cut) {
        return extent_along(corners, cut.normal).y >= extent_along(hull.corners, cut.normal).y - task.tolerance.flush;
    });
}

/// Returns whether a face must stay where it is: on the ground, at a neighbour, or at a floor, a top or a tile's side.
bool is_fixed(const Task& task, const ModelPiece& piece, const Plane& face, const Vec3& near) {
    const Analysis& analysis = task.analysis;
    const auto is_parallel = [&](const Plane& other) { return dot(other.normal, face.normal) > parallel; };
    const auto is_at = [&](const Plane& other) {
        return is_parallel(other) && std::abs(other.height(near) - face.height(near)) < 2 * task.tolerance.flush;
    };
    const auto is_at_floor = [&](const Floor& floor) { return is_at({upward, floor.level}); };
    const bool is_underside = face.normal.y < -nearly_parallel;
    return (is_underside && (analysis.ground == -infinity || is_at({-upward, -analysis.ground}))) ||
           (analysis.top.level() && is_at({upward, *analysis.top.level()})) ||
           std::ranges::any_of(piece.cuts, is_parallel) || std::ranges::any_of(analysis.tile.sides(), is_at) ||
           std::ranges::any_of(analysis.floors.all(), is_at_floor);
}

/// Returns planes that push faces in until the hull contains no witness, or none if that would uncover too much.
std::vector<Plane> shaves_for(const Task& task, const ModelPiece& piece, const RoughHull& hull,
                              std::vector<Vec3> contained) {
    const Tolerances& tolerance = task.tolerance;
    std::vector<Plane> loose = hull.planes;
    std::erase_if(loose, [&](const Plane& face) { return is_fixed(task, piece, face, contained[0]); });
    std::vector<Plane> minimal, balanced;
    while (!contained.empty()) {
        if (loose.empty() || minimal.size() == max_shaves) return {};
        const Vec3 deepest =
            std::ranges::min(contained, {}, [&](const Vec3& point) { return height_above(loose, point); });
        const Plane face = std::ranges::max(loose, {}, [&](const Plane& plane) { return plane.height(deepest); });
        const double depth = -face.height(deepest);
        const bool may_go_deep = task.is_square(face.normal) || face.normal.y < -std::numbers::sqrt2 / 2;
        if (depth > tolerance.gap * (may_go_deep ? task.strategy.square_shave : task.strategy.shave)) return {};
        minimal.push_back(face.raised(-depth - tolerance.rough));
        // At this depth the part bulges as much as the model sticks out, which minimises the gap.
        balanced.push_back(face.raised(-std::min((depth + tolerance.gap) / 2, 3 * depth + tolerance.rough)));
        std::erase_if(contained, [&](const Vec3& point) { return minimal.back().height(point) > 0; });
    }
    if (!survives_shaves(task, piece, hull, minimal)) return {};
    return survives_shaves(task, piece, hull, balanced) ? balanced : minimal;
}

double violation_at(const Task& task, double depth) {
    return least_violation + depth / task.tolerance.gap;
}

/// Estimates the part that has the planes of `hull`, within `box`.
Estimate estimate_convex(const Task& task, const ModelPiece& piece, const RoughHull& hull, const Aabb& box) {
    Estimate result{.planes = hull.planes, .volume = hull.volume};
    std::vector<Vec3> contained;
    double deepest = 0;
    for (const auto& [point, is_firm] : task.witnesses) {
        if (!box.overlaps({point, point})) continue;
        double depth = infinity;
        for (std::size_t i = 0; i < hull.planes.size() && depth > 0; ++i)
            depth = std::min(depth, -hull.planes[i].height(point));
        if (depth <= 0) continue;
        contained.push_back(point);
        deepest = is_firm ? infinity : std::max(deepest, depth);
        result.violation += violation_at(task, depth);
    }
    if (!contained.empty() && deepest <= task.strategy.square_shave * task.tolerance.gap)
        result.shaves = shaves_for(task, piece, hull, contained);
    result.planes.insert(result.planes.end(), result.shaves.begin(), result.shaves.end());
    result.fits = contained.empty() || !result.shaves.empty();
    return result;
}

Estimate estimate_hull(const Task& task, const ModelPiece& piece, const RoughHull& hull) {
    Estimate result = estimate_convex(task, piece, hull, Aabb::of(hull.corners));
    result.is_boxy = hull.volume >= boxy_fill * volume_of(bounding_box(hull.corners, task.frame));
    return result;
}

Estimate estimate_box(const Task& task, const ModelPiece& piece, const RoughHull& hull, const Box& box) {
    RoughHull sides{.corners = hull.corners, .volume = volume_of(box)};
    for (int side = 0; side < 6; ++side) {
        const Vec3 normal = box.axes[side / 2] * (side % 2 ? 1.0 : -1.0);
        sides.planes.push_back(Plane::through(box.center, normal).raised(box.half[side / 2]));
    }
    Estimate result = estimate_convex(task, piece, sides, bounds(box));
    result.is_boxy = result.is_primitive = true;
    return result;
}

Estimate estimate_round(const Task& task, const Shape& part) {
    Estimate result{.volume = volume_of(part), .is_primitive = true};
    const Aabb box = bounds(part);
    for (const Witness& witness : task.witnesses) {
        const double depth = box.overlaps({witness.point, witness.point}) ? depth_in(part, witness.point) : 0;
        if (depth > 0) result.violation += violation_at(task, depth);
    }
    // There are no witnesses under the ground.
    const double sunk = task.analysis.ground - box.min.y - task.tolerance.witness;
    if (sunk > 0) result.violation += violation_at(task, sunk);
    result.fits = result.violation == 0;
    return result;
}

Estimate estimate_primitives(const Task& task, const ModelPiece& piece, const RoughHull& hull) {
    Estimate best{.violation = infinity};
    for (const Shape& part : primitives_around(task, hull.corners)) {
        const Box* const box = std::get_if<Box>(&part);
        const Estimate next = box ? estimate_box(task, piece, hull, *box) : estimate_round(task, part);
        if (std::tuple(!next.fits, next.violation, next.volume) < std::tuple(!best.fits, best.violation, best.volume))
            best = next;
    }
    return best;
}

bool is_plain(const Task& task, const ModelPiece& piece, const RoughHull& hull) {
    double area = 0, spanning = 0;
    for (std::size_t i = 0; i < hull.facets.size(); ++i) {
        const Corners& t = hull.facets[i];
        const auto is_cut = [&](const Plane& cut) { return dot(cut.normal, hull.planes[i].normal) > parallel; };
        area += length(area_normal(t));
        if (task.is_square(hull.planes[i].normal) || std::ranges::any_of(piece.cuts, is_cut)) continue;
        if (!closest_point(task.analysis.model.world(), (t[0] + t[1] + t[2]) / 3.0, task.tolerance.snug))
            spanning += length(area_normal(t));
    }
    if (spanning <= max_spanning_share * area) return true;
    if (!task.strategy.drops_detail) return false;
    Mesh outline;
    for (const Corners& facet : hull.facets) outline.append({{facet.begin(), facet.end()}, {{0, 1, 2}}});
    return !ramps_over(task, piece, outline).empty();
}

RoughHull rough_hull_of(const Task& task, const ModelPiece& piece) {
    const auto allowed = static_cast<std::size_t>(std::min(task.options.hull_vertices, max_rough_corners));
    return rough_hull(piece.points, task.tolerance.rough, std::max(allowed, min_rough_corners));
}

}  // namespace

bool has_plain_hull(const Task& task, const ModelPiece& piece) {
    return is_plain(task, piece, rough_hull_of(task, piece));
}

Estimate estimate_part(const Task& task, const ModelPiece& piece) {
    const RoughHull hull = rough_hull_of(task, piece);
    const bool has_hulls = task.allows(ShapeType::hull);
    Estimate result = has_hulls ? estimate_hull(task, piece, hull) : estimate_primitives(task, piece, hull);
    const double miss = hull.miss_with(std::min(task.options.hull_vertices, max_rough_corners)) / task.tolerance.gap;
    if (has_hulls && task.pass.is_plain && !(result.fits && result.shaves.empty() && is_plain(task, piece, hull))) {
        const Box box = piece.is_fragment ? bounding_box(hull.corners, task.frame) : box_around(task, hull.corners);
        result = estimate_box(task, piece, hull, box);
    } else if (has_hulls && miss > max_miss) {
        // No hull with so few corners is close enough, but a whole body may be a sphere or a cylinder.
        const auto is_near = [&](const Shape& part) {
            return hull.volume >= boxy_fill * volume_of(part) && estimate_round(task, part).fits;
        };
        result.fits = !piece.is_fragment && result.violation == 0 &&
                      std::ranges::any_of(primitives_around(task, hull.corners), is_near);
        if (!result.fits) result.violation += miss;
    }
    result.witnesses_seen = task.witnesses.size();
    return result;
}

}  // namespace hitlab::contact
