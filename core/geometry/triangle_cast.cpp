#include "core/geometry/triangle_cast.hpp"

namespace hitlab {
namespace {

/// Treats the edge as a row of spheres, as a capsule's entry() does, but in two dimensions.
std::optional<Touch> sweep_edge(const Vec3& a, const Vec3& b, double radius, double graze) {
    const Vec3 edge = b - a;
    const double across = square(edge.x) + square(edge.y);
    double fraction = edge.z < 0 ? 1 : 0;
    double depth = 0;
    if (across > 1e-24 * square(edge.z)) {
        const double room = square(radius) * across - square(cross(Vec2(a), Vec2(edge)));
        if (!(room > graze * across)) return std::nullopt;
        depth = std::sqrt(room / (across + square(edge.z)));
        fraction = -(a.x * edge.x + a.y * edge.y + edge.z * depth) / across;
    }
    Vec3 contact = a + edge * fraction;
    if (fraction <= 0 || fraction >= 1) {
        contact = fraction <= 0 ? a : b;
        const double room = square(radius) - square(contact.x) - square(contact.y);
        if (!(room > graze)) return std::nullopt;
        depth = std::sqrt(room);
    }
    return Touch{contact.z - depth, Vec3(contact.x, contact.y, depth) * (-1 / radius)};
}

}  // namespace

std::optional<Touch> sweep_along_z(const Corners& triangle, double radius, Sides sides, double slack) {
    const auto& [a, b, c] = triangle;
    const Vec3 front = area_normal(triangle);
    // Rounding alone can give this much area to a triangle that is seen edge-on.
    const double noise =
        slack * (std::abs(b.x - a.x) + std::abs(b.y - a.y) + std::abs(c.x - a.x) + std::abs(c.y - a.y));
    if (sides == Sides::front && !(front.z < -noise)) return std::nullopt;

    if (std::abs(front.z) > noise) {
        const Vec3 normal = front * (-std::copysign(1.0, front.z) / length(front));
        const Vec2 contact = Vec2(normal) * -radius;
        const Vec2 pa = Vec2(a) - contact;
        const Vec2 pb = Vec2(b) - contact;
        const Vec2 pc = Vec2(c) - contact;
        const Vec3 weights = Vec3(cross(pb, pc), cross(pc, pa), cross(pa, pb)) * std::copysign(1.0, front.z);
        const double area = weights.x + weights.y + weights.z;
        if (min_component(weights) >= -noise && area > noise) {
            return Touch{a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / area + normal.z * radius, normal};
        }
    }
    std::optional<Touch> first;
    for (int i = 0; i < 3; ++i) {
        const auto touch =
            sweep_edge(triangle[i], triangle[(i + 1) % 3], radius, 2 * radius * std::min(slack, radius / 4));
        if (touch && (!first || touch->distance < first->distance)) first = touch;
    }
    return first;
}

}  // namespace hitlab
