#include "core/geometry/nearest.hpp"

namespace hitlab {

Vec3 nearest_on_triangle(const Corners& triangle, const Vec3& point) {
    const Vec3 normal = area_normal(triangle);
    const double area = length_squared(normal);
    // Below this area the normal is mostly rounding error, so only the edges are tested.
    const bool sliver =
        area <= 1e-24 * length_squared(triangle[1] - triangle[0]) * length_squared(triangle[2] - triangle[0]);
    Vec3 best(0);
    double best_distance = infinity;
    for (int i = 0; i < 3; ++i) {
        const Vec3& a = triangle[i];
        const Vec3& b = triangle[(i + 1) % 3];
        if (!sliver && dot(cross(b - a, point - a), normal) >= 0) continue;
        const Vec3 candidate = nearest_on_segment(a, b, point);
        if (const double d = length_squared(candidate - point); d < best_distance) {
            best = candidate;
            best_distance = d;
        }
    }
    return best_distance < infinity ? best : point - normal * (dot(point - triangle[0], normal) / area);
}

Touch nearest_surface(const Sphere& sphere, const Vec3& point) {
    const Vec3 away = point - sphere.center;
    return {length(away) - sphere.radius, normalize_or(away, {0, 1, 0})};
}

Touch nearest_surface(const Capsule& capsule, const Vec3& point) {
    const Vec3 axis = capsule.b - capsule.a;
    const Vec3 away = point - capsule.a - axis * segment_fraction(capsule.a, capsule.b, point);
    const double size = length(away);
    return {size - capsule.radius, size > 0 ? away / size : basis_around(normalize_or(axis, {0, 0, 1}))[1]};
}

Touch nearest_surface(const Box& box, const Vec3& point) {
    const Vec3 local = (point - box.center) * box.axes;
    const Vec3 beyond = absolute(local) - box.half;
    if (max_component(beyond) <= 0) {
        const int axis = largest_axis(beyond);
        return {beyond[axis], box.axes[axis] * std::copysign(1.0, local[axis])};
    }
    const Vec3 away = local - clamp(local, -box.half, box.half);
    return {length(away), box.axes * normalize(away)};
}

Touch nearest_surface(const Corners& triangle, const Vec3& point) {
    const Vec3 away = -nearest_on_triangle({triangle[0] - point, triangle[1] - point, triangle[2] - point}, Vec3(0));
    const double size = length(away);
    // Very near the face, `away` is mostly rounding error, so the face normal is used instead.
    const Vec3 front = normalize_or(area_normal(triangle), {0, 1, 0});
    const double height = dot(point - triangle[0], front);
    const bool is_over_face =
        length(away - front * height) <= 1e-15 * (distance(point, triangle[0]) + distance(point, triangle[1]));
    return {size, is_over_face || size == 0 ? front * (height < 0 ? -1.0 : 1.0) : away / size};
}

}  // namespace hitlab
