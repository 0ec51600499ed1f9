#include "core/fit/contact/resting.hpp"

#include "core/base/math.hpp"
#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::contact {
namespace {

constexpr double min_margin = 0.02;
constexpr double top_depth = 0.01;
/// The cosine of 5 degrees.
constexpr double level_normal = 0.9962;
/// With this many rays a side, shares of the top view are accurate to about half a percent.
constexpr int top_grid = 96;

void add_points_below(std::vector<Vec3>& points, const Mesh& mesh, double level) {
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) clip_onto(points, mesh.corners(i), {upward, level});
}

std::vector<Vec3> outline_from_above(std::span<const Vec3> points) {
    std::vector<Vec2> flat;
    for (const Vec3& point : points) flat.emplace_back(point.x, point.z);
    std::vector<Vec3> ring;
    for (const std::uint32_t i : convex_outline(flat)) ring.push_back(points[i]);
    return ring;
}

double margin_within(std::span<const Vec3> ring, const Vec3& center) {
    double nearest = infinity;
    bool is_inside = ring.size() >= 3;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3 a = (ring[i] - center) * Vec3(1, 0, 1);
        const Vec3 b = (ring[(i + 1) % ring.size()] - center) * Vec3(1, 0, 1);
        nearest = std::min(nearest, length(nearest_on_segment(a, b, Vec3(0))));
        is_inside = is_inside && a.x * b.z - a.z * b.x >= 0;
    }
    return is_inside ? nearest : -nearest;
}

/// Returns the centroid of the convex hull's volume, or of its area if it is flat.
Vec3 center_of_hull(const Mesh& model) {
    const Aabb box = model.bounds();
    const Result<Mesh> hull = convex_hull(model.vertices);
    if (!hull) return box.center();
    const Vec3 apex = hull->vertices[0];
    const bool is_flat = hull->signed_volume() <= 1e-9 * std::pow(box.diagonal(), 3);
    Vec3 moment(0);
    double total = 0;
    for (std::size_t i = 0; i < hull->triangles.size(); ++i) {
        const Corners t = hull->corners(i);
        const double weight = is_flat ? length(area_normal(t)) : dot(area_normal(t), t[0] - apex);
        moment += (t[0] + t[1] + t[2] - 3.0 * apex) * (weight / (is_flat ? 3 : 4));
        total += weight;
    }
    return apex + moment / total;
}

std::optional<Hit> seen_from_above(const DistanceTarget& target, double x, double z) {
    const Aabb& box = target.collider()->bounds();
    return raycast(target.world(), {{x, box.max.y + box.diagonal(), z}, -upward}, two_sided);
}

}  // namespace

SupportPolygon support_polygon_of(const Mesh& model) {
    const Aabb box = model.bounds();
    std::vector<Vec3> lowest;
    add_points_below(lowest, model, box.min.y + foot_height * box.diagonal());
    SupportPolygon base{center_of_hull(model), outline_from_above(lowest)};
    base.margin = margin_within(base.feet, base.center);
    base.stands = base.margin >= min_margin * box.diagonal();
    return base;
}

double margin_of(const Collider& collider, const Vec3& center, double height) {
    std::vector<Vec3> lowest;
    for (const Shape& part : collider.parts()) {
        if (bounds(part).min.y > collider.bounds().min.y + height) continue;
        lowest.push_back(support(part, -upward));
        add_points_below(lowest, surface_mesh(part, 64), collider.bounds().min.y + height);
    }
    return margin_within(outline_from_above(lowest), center);
}

LevelTop level_top_of(const DistanceTarget& model) {
    const Aabb& box = model.collider()->bounds();
    LevelTop top;
    int seen = 0;
    // The rays form a Fibonacci lattice, which unlike rows and columns does not alias with planks.
    constexpr int count = top_grid * top_grid;
    for (int i = 0; i < count; ++i) {
        const double x = std::lerp(box.min.x, box.max.x, (i + 0.5) / count);
        const double z = std::lerp(box.min.z, box.max.z, glm::fract((i + 0.5) * std::numbers::phi));
        const std::optional<Hit> hit = seen_from_above(model, x, z);
        if (!hit) continue;
        ++seen;
        if (hit->normal.y >= level_normal && hit->point.y >= box.max.y - top_depth * box.diagonal())
            top.points.push_back(hit->point);
    }
    top.share = static_cast<double>(top.points.size()) / std::max(seen, 1);
    return top;
}

TopMatch match_top(const LevelTop& top, const DistanceTarget& collider, double tolerance) {
    assert(!top.points.empty());
    std::vector<Vec3> misses;
    for (const Vec3& point : top.points) {
        const std::optional<Hit> hit = seen_from_above(collider, point.x, point.z);
        if (!hit || std::abs(hit->point.y - point.y) > tolerance) misses.push_back(point);
    }
    if (misses.empty()) return {1, Aabb::of(top.points).center()};
    const Vec3 middle = Aabb::of(misses).center();
    return {1 - static_cast<double>(misses.size()) / static_cast<double>(top.points.size()),
            std::ranges::min(misses, {}, [&](const Vec3& point) { return length_squared(point - middle); })};
}

}  // namespace hitlab::contact
