#include "core/fit/contact/constraints/constraint.hpp"

#include "core/mesh/solid.hpp"

namespace hitlab::contact {
namespace {

constexpr std::size_t witnesses_a_surface = 500;
constexpr std::size_t max_carried_points = 1500;
/// A part may lose one in this many of the points that its piece carries, for its rounded corners.
constexpr int one_lost_in = 20;

}  // namespace

void add_witnesses_over(std::span<const Vec3> points, double height, std::vector<Witness>& witnesses) {
    // An odd stride does not follow the columns of the samples.
    const std::size_t stride = (points.size() / witnesses_a_surface) | 1;
    for (std::size_t i = 0; i < points.size(); i += stride) witnesses.push_back({points[i] + upward * height, true});
}

Outline::Outline(Mesh hull) : mesh(std::move(hull)), planes(face_planes(mesh)), bounds(mesh.bounds()) {}

std::optional<double> Outline::top_over(const Vec3& point, double tolerance) const {
    if (!bounds.inflated(tolerance).overlaps({point, point})) return std::nullopt;
    Vec2 rise(-infinity, infinity);
    for (const Plane& plane : planes) {
        const double height = plane.height(point);
        if (plane.normal.y > 1e-9) {
            rise.y = std::min(rise.y, -height / plane.normal.y);
        } else if (plane.normal.y < -1e-9) {
            rise.x = std::max(rise.x, -height / plane.normal.y);
        } else if (height > 0) {
            return std::nullopt;
        }
    }
    if (rise.x > std::min(rise.y + 1e-6 * tolerance, tolerance) || rise.y < -tolerance) return std::nullopt;
    return point.y + rise.y;
}

bool Offer::carries(std::span<const Vec3> points, double tolerance) const {
    const double above = bounds(part).max.y + tolerance;
    int within = 0;
    int lost = 0;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / max_carried_points) {
        const Vec3& point = points[i];
        const std::optional<double> top = piece.top_over(point, tolerance);
        if (!top) continue;
        ++within;
        const std::optional<Hit> hit = raycast(world, {{point.x, above, point.z}, -upward});
        lost += static_cast<int>(!hit || hit->point.y < point.y - tolerance ||
                                 hit->point.y > std::max(*top, point.y + tolerance) + tolerance / 2);
    }
    return lost <= 1 + within / one_lost_in;
}

bool Offer::has_the_top(double tolerance) const {
    for (std::size_t i = 0; i < piece.mesh.triangles.size(); ++i) {
        const Corners t = piece.mesh.corners(i);
        const Vec3 normal = normalize_or(area_normal(t), -upward);
        if (normal.y < std::numbers::sqrt2 / 2) continue;
        const auto is_on_the_part = [&](const Vec3& corner) {
            return closest_point(world, corner, tolerance).has_value();
        };
        if (dot(support(part, normal) - t[0], normal) > tolerance || !std::ranges::all_of(t, is_on_the_part))
            return false;
    }
    return true;
}

bool Offer::ends_at(const Plane& limit, double tolerance) const {
    const double beyond = limit.height(support(part, limit.normal));
    const bool is_reached = extent_along(piece.mesh.vertices, limit.normal).y > limit.offset - tolerance / 2;
    return beyond <= tolerance && (!is_reached || beyond >= -tolerance);
}

}  // namespace hitlab::contact
