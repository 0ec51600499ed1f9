#include "core/fit/common/distance.hpp"

#include <queue>

#include "core/base/math.hpp"
#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"
#include "core/mesh/solid.hpp"
#include "core/query/pieces.hpp"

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
        const bool is_inside = options.leaves_out_inside && (radius < nearest->distance || !target.touches(t));
        if (radius < options.finest || is_inside) result.bound = 0;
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

/// A face counts as facing down within 45 degrees.
constexpr double facing_down = -0.707;

/// Returns enough segments for the triangles of a round part to lie within `slack` of it.
int segments_for(const Shape& shape, double slack) {
    const double radius = min_component(bounds(shape).size()) / 2;
    const double needed = pi * std::sqrt(radius / slack);
    return 4 * static_cast<int>(std::clamp(std::ceil(needed / 4), 6.0, 24.0));
}

/// A part's surface, with bounds for each short run of triangles, so that a thin slab skips most of a round part.
struct PartMesh {
    static constexpr std::size_t run_length = 16;

    explicit PartMesh(Mesh surface)
        : mesh(std::move(surface)), runs((mesh.triangles.size() + run_length - 1) / run_length) {
        std::vector<bool> is_owned(mesh.vertices.size());
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            runs[i / run_length].grow(Aabb::of(mesh.corners(i)));
            for (const std::uint32_t vertex : mesh.triangles[i]) {
                is_first_use.push_back(!is_owned[vertex]);
                is_owned[vertex] = true;
            }
        }
    }

    Mesh mesh;
    std::vector<Aabb> runs;
    /// For each corner, whether no earlier one has its vertex.
    std::vector<bool> is_first_use;
};

/// Returns the corners of the slab of a part from `low` to `high` above `origin`, in the first two axes of `basis`.
std::vector<Vec2> slab_corners(const PartMesh& part, const Vec3& origin, const Mat3& basis, double low, double high) {
    std::vector<Vec2> flat;
    for (std::size_t run = 0; run < part.runs.size(); ++run) {
        const double middle = dot(part.runs[run].center() - origin, basis[2]);
        const double reach = dot(part.runs[run].size(), absolute(basis[2])) / 2;
        if (middle + reach < 0 || middle - reach > high + low) continue;
        const std::size_t end = std::min((run + 1) * PartMesh::run_length, part.mesh.triangles.size());
        for (std::size_t triangle = run * PartMesh::run_length; triangle < end; ++triangle) {
            Corners local = part.mesh.corners(triangle);
            for (Vec3& corner : local) corner = (corner - origin) * basis;
            for (std::size_t i = 0; i < 3; ++i) {
                const Vec3 &a = local[i], &b = local[(i + 1) % 3];
                if (a.z >= low && a.z <= high && part.is_first_use[3 * triangle + i]) flat.emplace_back(a);
                // Each edge is visited in both directions, and only the rising one counts.
                for (const double level : {low, high}) {
                    if (a.z < level && b.z > level) flat.emplace_back(mix(a, b, (level - a.z) / (b.z - a.z)));
                }
            }
        }
    }
    return flat;
}

/// Projects the slab of a convex part from `low` to `high` above a face onto that face, and returns the side planes of
/// the shadow. Returns none if there is no shadow.
std::vector<Plane> shadow_on(const Corners& face, const Vec3& normal, const PartMesh& part, double low, double high) {
    assert(low <= high);
    const Mat3 basis = basis_around(normal);
    const std::vector<Vec2> flat = slab_corners(part, face[0], basis, low, high);
    std::vector<Vec2> ring;
    for (const std::uint32_t i : convex_outline(flat)) {
        // The direction of a side shorter than this is noise.
        const bool is_new = ring.empty() || std::min(distance(flat[i], ring.back()), distance(flat[i], ring[0])) > low;
        if (is_new) ring.push_back(flat[i]);
    }
    std::vector<Plane> sides;
    for (std::size_t i = 0; ring.size() >= 3 && i < ring.size(); ++i) {
        const Vec2 along = normalize(ring[(i + 1) % ring.size()] - ring[i]);
        const Plane side = Plane::through(face[0] + basis * Vec3(ring[i], 0), basis * Vec3(along.y, -along.x, 0));
        // The shadow is widened slightly, so that no sliver is left between two parts that touch.
        sides.push_back(side.raised(2 * low));
    }
    return sides;
}

/// Clips from each face what other solid parts and the floor hide. Clipping is exact, where samples would miss a crack.
class OuterSurface {
public:
    OuterSurface(const DistanceTarget& collider, const Aabb& model, double slack, double floor)
        : collider_(collider),
          parts_(collider.collider()->parts()),
          reach_(hiding_reach * model.diagonal()),
          epsilon_(1e-6 * model.diagonal()),
          has_floor_(floor > -infinity),
          floor_{{{upward, floor + reach_}, {-upward, reach_ - floor}}} {
        for (const Shape& part : parts_) {
            meshes_.emplace_back(surface_mesh(part, segments_for(part, slack)));
            bounds_.push_back(bounds(part).inflated(reach_));
            worlds_.emplace_back(make_collider({part}));
        }
    }

    /// Returns the visible triangles of a part, tagged with its index.
    [[nodiscard]] std::vector<TaggedTriangle> triangles_of_part(std::uint32_t part) const {
        std::vector<std::size_t> neighbours;
        for (std::size_t other = 0; other < parts_.size(); ++other) {
            if (other != part && is_solid(parts_[other]) && bounds_[other].overlaps(bounds_[part]))
                neighbours.push_back(other);
        }
        std::vector<TaggedTriangle> triangles;
        for (std::size_t i = 0; i < meshes_[part].mesh.triangles.size(); ++i) {
            for (const Polygon& polygon : outer_part_of(meshes_[part].mesh.corners(i), neighbours))
                add_triangles(triangles, polygon, part);
        }
        return triangles;
    }

    /// A mesh casts no convex shadow, so what it hides is tested point by point.
    [[nodiscard]] bool is_hidden_by_a_mesh(const Vec3& point, std::uint32_t part) const {
        const Vec3 normal = outward_at(point, part);
        const Ray ray{point + normal * epsilon_, normal, reach_};
        for (std::size_t other = 0; other < parts_.size(); ++other) {
            if (other != part && !is_solid(parts_[other]) && any_hit(worlds_[other], ray, 0, two_sided)) return true;
        }
        return false;
    }

private:
    [[nodiscard]] Vec3 outward_at(const Vec3& point, std::uint32_t part) const {
        const Hit hit = closest_point(worlds_[part], point).value_or(Hit{});
        if (const Mesh* mesh = as_mesh(parts_[part]))
            return normalize_or(area_normal(mesh->corners(hit.triangle)), upward);
        // Exactly on a solid's surface, rounding may flip the normal inward.
        return dot(hit.normal, point - bounds_[part].center()) < 0 ? -hit.normal : hit.normal;
    }

    [[nodiscard]] std::vector<Polygon> outer_part_of(const Corners& face, std::span<const std::size_t> others) const {
        if (length(area_normal(face)) <= square(epsilon_)) return {};
        const Vec3 normal = normalize(area_normal(face));
        const Aabb box = Aabb::of(face);
        // Most hidden faces lie deep in one part, which is far quicker to test than to clip by its shadow.
        const auto swallows = [&](std::size_t other) {
            const auto is_inside = [&](const Vec3& corner) {
                return collider_.is_in_part(other, corner + normal * (reach_ / 2));
            };
            return bounds_[other].overlaps(box) && std::ranges::all_of(face, is_inside);
        };
        if (std::ranges::any_of(others, swallows)) return {};
        std::vector<Polygon> left{Polygon(face.begin(), face.end())};
        if (has_floor_ && normal.y < facing_down) subtract(left, floor_, epsilon_);
        for (const std::size_t other : others) {
            if (left.empty() || !bounds_[other].overlaps(box)) continue;
            if (!closest_point(worlds_[other], box.center(), box.diagonal() / 2 + reach_)) continue;
            const std::vector<Plane> shadow = shadow_on(face, normal, meshes_[other], epsilon_, reach_);
            if (!shadow.empty()) subtract(left, shadow, epsilon_);
        }
        return left;
    }

    const DistanceTarget& collider_;
    const std::vector<Part>& parts_;
    double reach_, epsilon_;
    bool has_floor_;
    std::array<Plane, 2> floor_;
    std::vector<PartMesh> meshes_;
    std::vector<Aabb> bounds_;
    std::vector<World> worlds_;
};

FarthestPoint largest_bulge(const DistanceTarget& model, const DistanceTarget& collider, double slack, double floor,
                            const std::function<bool(const Vec3&)>& is_in_model) {
    const Aabb& model_bounds = model.collider()->bounds();
    const OuterSurface outer(collider, model_bounds, slack, floor);
    const std::vector<Part>& parts = collider.collider()->parts();
    std::vector<std::vector<TaggedTriangle>> by_part(parts.size());
    parallel_each(by_part.size(),
                  [&](std::size_t i) { by_part[i] = outer.triangles_of_part(static_cast<std::uint32_t>(i)); });
    std::vector<TaggedTriangle> triangles;
    for (const std::vector<TaggedTriangle>& some : by_part) triangles.insert(triangles.end(), some.begin(), some.end());

    FarthestOptions options{.slack = slack, .finest = hiding_reach * model_bounds.diagonal()};
    const bool has_hiding_mesh = by_part.size() > 1 && !std::ranges::all_of(parts, is_solid);
    options.leaves_out_inside = is_in_model && !has_hiding_mesh;
    if (has_hiding_mesh || is_in_model) {
        options.counts = [&](const Vec3& point, std::uint32_t part) {
            return !(has_hiding_mesh && outer.is_hidden_by_a_mesh(point, part)) && !(is_in_model && is_in_model(point));
        };
    }
    return farthest_from(model, triangles, options);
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

bool DistanceTarget::is_in_part(std::size_t part, const Vec3& point) const {
    const Solid& solid = solids_[part];
    if (!solid.bounds.overlaps({point, point})) return false;
    return solid.planes.empty() ? closest_point(solid.world, point, 0).has_value() : solid.surrounds(point, 0);
}

bool DistanceTarget::holds(const Corners& triangle) const {
    unsigned held = 0;
    for (const Solid& solid : solids_) {
        unsigned corners = 0;
        for (int i = 0; i < 3 && !solid.planes.empty(); ++i) {
            if (solid.bounds.overlaps({triangle[i], triangle[i]}) && solid.surrounds(triangle[i], rounding_))
                corners |= 1U << i;
        }
        if (corners == 7) return true;
        held |= corners;
    }
    if (held != 7) return false;
    // It lies across a seam, along which no amount of splitting would find halves that are each in one part.
    std::vector<Polygon> left{Polygon(triangle.begin(), triangle.end())};
    const Aabb box = Aabb::of(triangle);
    for (const Solid& solid : solids_) {
        if (!solid.planes.empty() && !solid.skin && solid.bounds.overlaps(box)) subtract(left, solid.planes, rounding_);
    }
    return left.empty();
}

bool DistanceTarget::touches(const Corners& triangle) const {
    const Box box = box_around_triangle(triangle);
    const Convex piece = Convex(triangle).moved(-box.center);
    bool has_any = false;
    find_pieces_at(world_, box.center, {box.half + rounding_, 0, box.axes}, all_layers, 0,
                   [&](const ConvexPiece& other, PieceLimits& limits) {
                       has_any = has_any || is_within(piece, other.convex(), rounding_);
                       if (has_any) limits = {-infinity, -infinity};
                   });
    return has_any;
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

SurfaceGap measure_gap(const DistanceTarget& model, const Mesh& surface, const DistanceTarget& collider, double slack,
                       double floor, const std::function<bool(const Vec3&)>& is_in_model) {
    const FarthestPoint bulge = largest_bulge(model, collider, slack, floor, is_in_model);
    const FarthestPoint uncovered = farthest_from(collider, tagged_triangles(surface), {.slack = slack});
    const Aabb& box = model.collider()->bounds();
    const double rounding = 1e-12 * box.diagonal() + 1e-14 * max_magnitude(box.max);
    const auto beyond_rounding = [&](double distance) { return distance > rounding ? distance : 0; };
    return {beyond_rounding(bulge.distance), beyond_rounding(uncovered.distance),
            bulge.distance >= uncovered.distance ? bulge.point : uncovered.point};
}

}  // namespace hitlab
