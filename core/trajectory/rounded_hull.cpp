#include "core/trajectory/rounded_hull.hpp"

namespace hitlab {
namespace {

/// Jolt lowers the radius until no corner loses more than this.
constexpr double max_corner_loss = 0.05;
/// A hull with more triangles is taken to have no corner that is so sharp.
constexpr std::size_t max_faces_with_sharp_corners = 32;

/// Returns the nearest point that lies in up to three planes, unless one of them would have to pull and not push.
std::optional<Vec3> pushed_onto(const Vec3& point, std::span<const Plane> planes) {
    Mat3 products(1);
    Vec3 heights(0);
    for (int i = 0; i < std::ssize(planes); ++i) {
        heights[i] = planes[i].height(point);
        for (int j = 0; j < std::ssize(planes); ++j) products[i][j] = dot(planes[i].normal, planes[j].normal);
    }
    if (determinant(products) < 1e-14) return std::nullopt;
    const Vec3 pushes = inverse(products) * heights;
    if (min_component(pushes) < 0) return std::nullopt;
    Vec3 pushed = point;
    for (int i = 0; i < std::ssize(planes); ++i) pushed -= planes[i].normal * pushes[i];
    return pushed;
}

}  // namespace

RoundedHull::RoundedHull(const Convex& hull, double max_radius) : radius_(max_radius) {
    std::vector<Corners> triangles;
    hull.add_faces_to(triangles);
    for (const Corners& triangle : triangles) {
        const Vec3 normal = normalize_or(area_normal(triangle), Vec3(0));
        if (normal != Vec3(0)) faces_.push_back(Plane::through(triangle[0], normal));
    }
    const bool is_simple = faces_.size() <= max_faces_with_sharp_corners;
    for (std::size_t i = 0; i < faces_.size(); i += is_simple ? 1 : faces_.size() / 8)
        radius_ = std::min(radius_, max_share / 2 * std::abs(faces_[i].height(hull.support(-faces_[i].normal))));
    if (!is_simple || !is_round()) return;
    double loss = max_corner_loss;
    for (const Corners& triangle : triangles) {
        for (const Vec3& corner : triangle) loss = std::max(loss, distance(corner, nearest_in_core(corner)) - radius_);
    }
    radius_ *= max_corner_loss / loss;
}

/// An active-set method: each round takes in the face that the point is farthest above, and keeps those of the earlier
/// ones that still hold it.
Vec3 RoundedHull::nearest_in_core(const Vec3& point) const {
    constexpr int max_rounds = 16;
    const double noise = 1e-6 * radius_;
    std::array<Plane, 3> holding{};
    std::size_t count = 0;
    Vec3 nearest = point;
    for (int round = 0; round < max_rounds && !faces_.empty(); ++round) {
        const Plane next =
            std::ranges::max(faces_, {}, [&](const Plane& face) { return face.height(nearest); }).raised(-radius_);
        if (next.height(nearest) <= noise) break;
        for (unsigned subset = 0; subset < std::min(1U << count, 7U); ++subset) {
            std::array<Plane, 3> tried{next};
            std::size_t size = 1;
            for (std::size_t i = 0; i < count; ++i) {
                if (subset >> i & 1) tried[size++] = holding[i];
            }
            const std::optional<Vec3> pushed = pushed_onto(point, std::span(tried).first(size));
            if (!pushed || std::ranges::any_of(std::span(holding).first(count),
                                               [&](const Plane& face) { return face.height(*pushed) > noise; }))
                continue;
            nearest = *pushed;
            holding = tried;
            count = size;
            break;
        }
    }
    return nearest;
}

Touch RoundedHull::nearest_surface(const Vec3& point) const {
    const Vec3 away = point - nearest_in_core(point);
    return {length(away) - radius_, normalize_or(away, upward)};
}

}  // namespace hitlab
