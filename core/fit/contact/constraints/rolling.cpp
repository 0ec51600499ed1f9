#include "core/fit/contact/constraints/rolling.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/polyline.hpp"

namespace hitlab::contact {
namespace {

/// The share of the radius by which a collider may differ.
constexpr double rolling_tolerance = 0.01;
/// A cylinder can replace a wheel of 16 sides within the tolerance, which is the least that counts as round.
constexpr double round_unevenness = 0.0195;
/// A prime, so that the tangents do not line up with a polygon's sides.
constexpr int tangents_a_rim = 179;

Rim rim_about(std::span<const Vec3> points, const Vec3& axis) {
    const Vec3 across = cross(upward, axis);
    std::vector<Vec2> flat;
    for (const Vec3& point : points) flat.emplace_back(dot(point - points[0], across), point.y - points[0].y);
    std::vector<Vec3> outline;
    for (const std::uint32_t i : convex_outline(flat)) outline.emplace_back(flat[i], 0);
    if (outline.size() < 3) return {{}, 1};
    const Sphere circle = bounding_sphere(outline);
    double smallest = circle.radius;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec3 nearest = nearest_on_segment(outline[i], outline[(i + 1) % outline.size()], circle.center);
        smallest = std::min(smallest, distance(nearest, circle.center));
    }
    const Vec3 center = points[0] + across * circle.center.x + upward * circle.center.y;
    const Vec2 ends = extent_along(points, axis) - dot(center, axis);
    // If the tolerance allows it, the cylinder is as long from front to back as the points are.
    const double middle = (circle.radius + smallest) / 2;
    const double spare = std::max(search_share * rolling_tolerance * middle - (middle - smallest), 0.0);
    const double radius = std::clamp(Aabb::of(outline).size().x / 2, middle - spare, middle + spare);
    return {{center + axis * ends.x, center + axis * ends.y, radius}, 1 - smallest / circle.radius};
}

}  // namespace

std::vector<Rim> rims_of(std::span<const Vec3> points, double unevenness) {
    // A wheel that is turned has its axis along one of the principal axes of its shadow, or of its smallest box.
    std::vector<Vec3> shadow;
    for (const Vec3& point : points) shadow.push_back(horizontal_part(point));
    std::vector<Rim> rims;
    for (const Mat3& axes : {Mat3(1), best_turn_about(points, upward), spread_axes(shadow)}) {
        for (int i = 0; i < 3; ++i) {
            if (std::abs(axes[i].y) > 0.5) continue;
            const Rim rim = rim_about(points, normalize(horizontal_part(axes[i])));
            if (rim.unevenness <= unevenness) rims.push_back(rim);
        }
        if (!rims.empty()) break;
    }
    return rims;
}

Rolling::Rolling(const Mesh& model, bool can_roll) {
    if (can_roll) rims_ = rims_of(model.vertices, round_unevenness);
    for (const Rim& rim : rims_) {
        const Vec3 across = cross(upward, normalize_or(rim.cylinder.b - rim.cylinder.a, Vec3(0)));
        for (int i = 0; i < tangents_a_rim && across != Vec3(0); ++i) {
            const double angle = 2 * pi * i / tangents_a_rim;
            const Vec3 outward = across * std::sin(angle) - upward * std::cos(angle);
            tangents_.push_back({outward, extent_along(model.vertices, outward).y});
        }
    }
    // A disc without thickness cannot roll.
    if (tangents_.empty()) rims_.clear();
}

ContactCheck Rolling::check(const DistanceTarget& collider) const {
    if (rims_.empty()) return {"rolls", CheckVerdict::not_applicable, "The model is not round about a level axis."};
    FarthestPoint worst;
    for (const Plane& tangent : tangents_) {
        std::vector<Vec3> ends;
        for (const Shape& part : collider.collider()->parts()) ends.push_back(support(part, tangent.normal));
        const Vec3 end = std::ranges::max(ends, {}, [&](const Vec3& point) { return tangent.height(point); });
        if (std::abs(tangent.height(end)) >= worst.distance) worst = {std::abs(tangent.height(end)), end};
    }
    const double error = worst.distance / rims_[0].cylinder.radius;
    if (error <= rolling_tolerance) return {"rolls", CheckVerdict::passed, "It rolls as the model does.", worst.point};
    return {"rolls", CheckVerdict::failed, fmt::format("Its rolling radius is {:.1f}% off the model's.", 100 * error),
            worst.point};
}

std::optional<Fault> Rolling::fault_of(const Offer& offer) const {
    return fault_unless(std::ranges::all_of(tangents_, [&](const Plane& tangent) {
        return offer.ends_at(tangent, rolling_tolerance * rims_[0].cylinder.radius);
    }));
}

}  // namespace hitlab::contact
