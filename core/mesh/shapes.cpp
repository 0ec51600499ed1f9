#include "core/mesh/shapes.hpp"

namespace hitlab {
namespace {

/// Returns a point of the unit circle. It is exact at the quarter turns, so that round shapes reach their bounds.
Vec2 on_circle(int step, int steps) {
    const double angle = 2 * pi * step / steps;
    const Vec2 point(std::cos(angle), std::sin(angle));
    return 4 * step % steps == 0 ? round(point) + 0.0 : point;
}

/// Joins rows of vertices into quads. A row may be a single vertex, which makes a fan.
void stitch(Mesh& mesh, std::span<const std::uint32_t> lower, std::span<const std::uint32_t> upper) {
    const std::size_t count = std::max(lower.size(), upper.size());
    for (std::size_t i = 0; i < count; ++i) {
        const auto at = [i](std::span<const std::uint32_t> row, std::size_t step) {
            return row[(i + step) % row.size()];
        };
        if (lower.size() > 1) mesh.triangles.push_back({at(lower, 0), at(lower, 1), at(upper, 1)});
        if (upper.size() > 1) mesh.triangles.push_back({at(lower, 0), at(upper, 1), at(upper, 0)});
    }
}

/// Adds a circle of vertices, counter-clockwise about u x v, or one vertex if it has no radius.
std::vector<std::uint32_t> add_ring(Mesh& mesh, const Sphere& ball, const Vec3& u, const Vec3& v, int segments) {
    std::vector<std::uint32_t> ring;
    for (int i = 0; i < (ball.radius > 0 ? segments : 1); ++i) {
        const Vec2 point = on_circle(i, segments) * ball.radius;
        ring.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back(ball.center + u * point.x + v * point.y);
    }
    return ring;
}

}  // namespace

Mesh box_mesh(const Box& box) {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) mesh.vertices.push_back(box.corner(i));
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    if (determinant(box.axes) < 0) {
        for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
    return mesh;
}

Mesh box_mesh(const Aabb& box) {
    return box_mesh(Box{box.center(), box.size() / 2.0});
}

Mesh sphere_mesh(const Sphere& sphere, int segments) {
    return capsule_mesh({sphere.center, sphere.center, sphere.radius}, segments);
}

Mesh capsule_mesh(const Capsule& capsule, int segments) {
    const double half = distance(capsule.a, capsule.b) / 2;
    std::vector<Vec2> profile;
    for (int step = -segments / 4; step <= segments / 4; ++step) {
        const Vec2 point = on_circle(step, segments) * capsule.radius;
        if (step <= 0) profile.push_back(point - Vec2(0, half));
        if (step > 0 || (step == 0 && half > 0)) profile.push_back(point + Vec2(0, half));
    }
    const Mat3 basis = basis_around(normalize_or(capsule.b - capsule.a, {0, 1, 0}));
    Mesh mesh;
    mesh.append(lathe_mesh(profile, segments), {Mat3(basis[1], basis[2], basis[0]), (capsule.a + capsule.b) / 2.0});
    return mesh;
}

Mesh cylinder_mesh(double radius, double height, int segments) {
    const double half = height / 2;
    return lathe_mesh(std::array<Vec2, 4>{{{0, -half}, {radius, -half}, {radius, half}, {0, half}}}, segments);
}

Mesh cylinder_mesh(const Cylinder& cylinder, int segments) {
    const Mat3 frame = basis_around(normalize_or(cylinder.b - cylinder.a, {0, 1, 0}));
    Mesh mesh;
    mesh.append(cylinder_mesh(cylinder.radius, distance(cylinder.a, cylinder.b), segments),
                {Mat3(frame[1], frame[2], frame[0]), (cylinder.a + cylinder.b) * 0.5});
    return mesh;
}

Mesh grid_mesh(const Vec3& corner, const Vec3& u, const Vec3& v, int cells) {
    assert(cells >= 1);
    Mesh mesh;
    const auto side = static_cast<std::uint32_t>(cells + 1);
    for (std::uint32_t row = 0; row < side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            mesh.vertices.push_back(corner + (u * static_cast<double>(column) + v * static_cast<double>(row)) /
                                                 static_cast<double>(cells));
            if (row == 0 || column == 0) continue;
            const std::uint32_t last = row * side + column;
            mesh.triangles.push_back({last - side - 1, last - side, last});
            mesh.triangles.push_back({last - side - 1, last, last - 1});
        }
    }
    return mesh;
}

Mesh lathe_mesh(std::span<const Vec2> profile, int segments) {
    assert(segments >= 3);
    Mesh mesh;
    std::vector<std::uint32_t> lower;
    for (const Vec2& point : profile) {
        auto upper = add_ring(mesh, {{0, point.y, 0}, point.x}, {0, 0, 1}, {1, 0, 0}, segments);
        if (!lower.empty()) stitch(mesh, lower, upper);
        lower = std::move(upper);
    }
    return mesh;
}

}  // namespace hitlab
