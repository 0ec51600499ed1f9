#include "core/fit/handwork.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/wrap.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

void collect_within(const Corners& t, const Sphere& ball, std::vector<Vec3>& points) {
    const Vec3 nearest = nearest_on_triangle(t, ball.center);
    if (distance(nearest, ball.center) > ball.radius) return;
    const Vec3 sides(distance(t[0], t[1]), distance(t[1], t[2]), distance(t[2], t[0]));
    if (max_component(sides) < ball.radius / 3) {
        std::ranges::copy_if(t, std::back_inserter(points),
                             [&](const Vec3& corner) { return distance(corner, ball.center) <= ball.radius; });
        return;
    }
    const int i = largest_axis(sides);
    for (const Vec3& end : {t[i], t[(i + 1) % 3]})
        collect_within({end, (t[i] + t[(i + 1) % 3]) / 2.0, t[(i + 2) % 3]}, ball, points);
}

}  // namespace

Box frame_of(const Shape& part) {
    if (const auto* box = std::get_if<Box>(&part)) return *box;
    const auto* capsule = std::get_if<Capsule>(&part);
    return {bounds(part).center(), bounds(part).size() / 2.0,
            capsule ? basis_around(normalize_or(capsule->b - capsule->a, {0, 1, 0})) : Mat3(1)};
}

Shape resized(const Shape& part, const Vec3& factors) {
    const auto strongest = [](const Vec3& f) { return f[largest_axis(absolute(f - 1.0))]; };
    const Box frame = frame_of(part);
    if (const auto* box = std::get_if<Box>(&part)) return Box{box->center, box->half * factors, box->axes};
    if (const auto* sphere = std::get_if<Sphere>(&part))
        return Sphere{sphere->center, sphere->radius * strongest(factors)};
    if (const auto* capsule = std::get_if<Capsule>(&part)) {
        const double radius = capsule->radius * strongest({factors.x, factors.y, 1});
        const double height = (distance(capsule->a, capsule->b) / 2 + capsule->radius) * factors.z;
        const Vec3 half = frame.axes[2] * std::max(0.0, height - radius);
        return Capsule{frame.center - half, frame.center + half, radius};
    }
    return transformed(part, Affine{scaling(factors), frame.center - frame.center * factors});
}

Result<Shape> merged_into_hull(std::span<const Shape> parts, int most_vertices) {
    return part_for_region(std::get<MeshShape>(merged_into_mesh(parts)).mesh().vertices, ColliderKind::hull,
                           most_vertices);
}

Shape merged_into_mesh(std::span<const Shape> parts) {
    Mesh mesh;
    for (const Shape& part : parts) mesh.append(surface_mesh(part, 16));
    return MeshShape(std::move(mesh));
}

Result<Shape> part_for_region(std::span<const Vec3> points, ColliderKind kind, int most_vertices) {
    if (kind != ColliderKind::hull) return wrap(points, kind);
    HITLAB_TRY(hull, convex_hull(points));
    // Several directions can share a corner, so more are tried for as long as their corners fit the limit.
    std::vector<Vec3> corners = extreme_points(hull.vertices, most_vertices);
    for (int count = most_vertices; std::ssize(hull.vertices) > most_vertices && count < 16 * most_vertices;
         count += 1 + count / 4) {
        std::vector<Vec3> more = extreme_points(hull.vertices, count);
        if (std::ssize(more) > most_vertices) break;
        corners = std::move(more);
    }
    return wrap(corners, kind);
}

std::vector<Vec3> surface_within(const Mesh& mesh, std::span<const Sphere> balls) {
    std::vector<Vec3> points;
    for (const Sphere& ball : balls) {
        const Aabb near = bounds(ball);
        for (std::size_t i = 0; i < mesh.triangles.size() && ball.radius > 0; ++i) {
            if (near.overlaps(Aabb::of(mesh.corners(i)))) collect_within(mesh.corners(i), ball, points);
        }
    }
    const std::vector<std::uint32_t> first = first_at_same_place(points);
    std::vector<Vec3> distinct;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (first[i] == i) distinct.push_back(points[i]);
    }
    return distinct;
}

}  // namespace hitlab
