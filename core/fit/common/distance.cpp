#include "core/fit/common/distance.hpp"

#include <cassert>
#include <queue>

#include "core/base/parallel.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab {
namespace {

/// Only a near-perfect match along many seams needs this many splits, and by then the result has converged.
constexpr int max_splits = 40'000;
/// A raycast costs about as much as testing this many planes.
constexpr std::size_t max_planes_to_try = 400;

struct BoundedTriangle {
    TaggedTriangle triangle;
    /// An upper bound on the distance of any point of the triangle.
    double bound = 0;
    /// The farthest point that was sampled.
    FarthestPoint seen;

    bool operator<(const BoundedTriangle& other) const { return bound < other.bound; }
};

// The distance to a convex shape is a convex function, so over a triangle it is largest at a corner. The shape nearest
// to the centre thus gives an upper bound, which is exact wherever one face or part is the nearest throughout.
BoundedTriangle bounded(const DistanceTarget& target, const TaggedTriangle& triangle, const FarthestOptions& options,
                        double known) {
    const Corners& t = triangle.corners;
    if (target.holds(t)) return {triangle};
    const Vec3 center = (t[0] + t[1] + t[2]) / 3.0;
    const std::optional<Hit> nearest = closest_point(target.world(), center);
    assert(nearest);
    const double radius = std::max({distance(center, t[0]), distance(center, t[1]), distance(center, t[2])});
    const auto counts = [&](const Vec3& point) { return !options.counts || options.counts(point, triangle.tag); };
    BoundedTriangle result{triangle, nearest->distance + radius};
    if (result.bound <= known) return result;

    const Vec3 to_corners(target.distance_to(*nearest, t[0]), target.distance_to(*nearest, t[1]),
                          target.distance_to(*nearest, t[2]));
    result.bound = max_component(to_corners);
    if (nearest->distance > known && !counts(center)) {
        if (radius < options.finest || (options.leaves_out_inside && radius < nearest->distance)) result.bound = 0;
        return result;
    }
    if (nearest->distance > known) result.seen = {nearest->distance, center};
    if (result.bound <= known) return result;
    // The sample lies just inside the triangle, since an edge may be shared with an excluded region.
    const Vec3 corner = options.counts ? mix(center, t[largest_axis(to_corners)], 0.99) : t[largest_axis(to_corners)];
    const double at_corner = target.distance(corner);
    if (at_corner <= std::max(known, result.seen.distance)) return result;
    if (counts(corner)) {
        result.seen = {at_corner, corner};
    } else if (radius < options.finest) {
        result.bound = 0;
    }
    return result;
}

/// Splits a triangle across its longest side.
std::array<TaggedTriangle, 2> halves_of(const TaggedTriangle& triangle) {
    const Corners& t = triangle.corners;
    const int i = largest_axis({length_squared(t[1] - t[0]), length_squared(t[2] - t[1]), length_squared(t[0] - t[2])});
    const Vec3 middle = (t[i] + t[(i + 1) % 3]) / 2.0;
    return {{{{t[i], middle, t[(i + 2) % 3]}, triangle.tag}, {{middle, t[(i + 1) % 3], t[(i + 2) % 3]}, triangle.tag}}};
}

}  // namespace

DistanceTarget::DistanceTarget(const ColliderPtr& collider)
    : collider_(collider),
      world_(collider),
      rounding_(1e-12 * collider->bounds().diagonal() + 1e-15 * max_magnitude(collider->bounds().max)) {
    for (const Shape& part : collider->parts()) {
        Solid& solid = solids_.emplace_back();
        if (!is_solid(part)) continue;
        solid.world = World(make_collider({part}));
        solid.bounds = bounds(part).inflated(rounding_);
        if (type_of(part) != ShapeType::box && type_of(part) != ShapeType::hull) continue;
        const Mesh mesh = surface_mesh(part);
        // The planes of a flat part do not bound a solid.
        if (mesh.signed_volume() > 1e-9 * std::pow(solid.bounds.diagonal(), 3)) solid.planes = face_planes(mesh);
        if (solid.planes.size() <= max_planes_to_try) continue;
        solid.skin = World(make_collider({MeshShape(mesh)}));
        for (const Vec3& vertex : mesh.vertices) solid.middle += vertex / static_cast<double>(mesh.vertices.size());
    }
}

bool DistanceTarget::Solid::surrounds(const Vec3& point, double slack) const {
    // Only the plane through which the ray from the middle exits needs a test.
    const std::optional<Hit> exit = skin ? raycast(*skin, {middle, point - middle}, two_sided) : std::nullopt;
    return (exit ? dot(exit->point - point, exit->normal) : height_above(planes, point)) <= slack;
}

double DistanceTarget::distance(const Vec3& point, double limit) const {
    return closest_point(world_, point, limit).value_or(Hit{limit}).distance;
}

double DistanceTarget::distance_to(const Hit& hit, const Vec3& point) const {
    assert(hit.part < solids_.size());
    if (const Mesh* mesh = as_mesh(collider_->parts()[hit.part]))
        return glm::distance(point, nearest_on_triangle(mesh->corners(hit.triangle), point));
    const Solid& solid = solids_[hit.part];
    if (!solid.planes.empty() && solid.surrounds(point, 0)) return 0;
    return closest_point(solid.world, point).value_or(Hit{infinity}).distance;
}

bool DistanceTarget::holds(const Corners& triangle) const {
    return std::ranges::any_of(solids_, [&](const Solid& solid) {
        if (solid.planes.empty() || !solid.bounds.overlaps({triangle[0], triangle[0]})) return false;
        return std::ranges::all_of(triangle, [&](const Vec3& p) { return solid.surrounds(p, rounding_); });
    });
}

// Branch and bound: the triangle with the highest bound is split, until none can beat the best by more than the slack.
FarthestPoint farthest_from(const DistanceTarget& target, std::span<const TaggedTriangle> surface,
                            const FarthestOptions& options) {
    assert(options.slack >= 0 && options.relative_slack >= 0);
    FarthestPoint best;
    std::priority_queue<BoundedTriangle> open;
    const auto known = [&] { return std::max(best.distance, options.above); };
    const auto could_matter = [&](const BoundedTriangle& triangle) {
        return triangle.bound > known() + std::max(options.slack, options.relative_slack * best.distance);
    };
    const auto take = [&](const BoundedTriangle& triangle) {
        if (triangle.seen.distance > best.distance) best = triangle.seen;
        if (could_matter(triangle)) open.push(triangle);
    };

    // Batches of a fixed size let later ones prune more, and make the result independent of the thread count.
    constexpr std::size_t round = 4096;
    std::vector<BoundedTriangle> batch;
    for (std::size_t first = 0; first < surface.size(); first += round) {
        batch.resize(std::min(round, surface.size() - first));
        parallel_for(batch.size(), 256, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) batch[i] = bounded(target, surface[first + i], options, known());
        });
        std::ranges::for_each(batch, take);
    }
    for (int split = 0; split < max_splits && best.distance <= options.enough; ++split) {
        if (open.empty() || !could_matter(open.top())) break;
        const TaggedTriangle triangle = open.top().triangle;
        open.pop();
        for (const TaggedTriangle& half : halves_of(triangle)) take(bounded(target, half, options, known()));
    }
    return best;
}

std::vector<TaggedTriangle> tagged_triangles(const Mesh& mesh) {
    std::vector<TaggedTriangle> triangles(mesh.triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) triangles[i].corners = mesh.corners(i);
    return triangles;
}

void add_triangles(std::vector<TaggedTriangle>& triangles, std::span<const Vec3> polygon, std::uint32_t tag) {
    for (std::size_t i = 2; i < polygon.size(); ++i)
        triangles.push_back({{polygon[0], polygon[i - 1], polygon[i]}, tag});
}

}  // namespace hitlab
