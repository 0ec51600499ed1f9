#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/convex_hull.hpp"
#include "core/mesh/triangulate.hpp"
#include "tests/support/polygons.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(MeshReport, CountsPiecesAndFaults) {
    Mesh mesh = box_mesh(unit_cube);
    mesh.append(box_mesh(unit_cube), {Mat3(-2), {5, 0, 0}});
    std::swap(mesh.triangles[3][0], mesh.triangles[3][1]);
    MeshReport report = inspect(mesh);
    EXPECT_EQ(report.pieces, 2U);
    EXPECT_DOUBLE_EQ(report.area, 30);
    EXPECT_DOUBLE_EQ(must(report.volume), 9);

    mesh.append(Mesh{{unit_cube.corner(0), unit_cube.corner(1), {0, -3, 0}}, {{0, 1, 2}}});
    report = inspect(mesh);
    EXPECT_FALSE(report.volume);
    EXPECT_EQ(report.open_edges, 2U);
    EXPECT_EQ(report.non_manifold_edges, 1U);
    EXPECT_EQ(report.vertices, 17U);
}

TEST(Triangulate, CoversAnyStarShapedPolygonExactly) {
    Random random(3);
    for (int round = 0; round < 300; ++round) {
        const Affine place = placements()[round % 6].affine();
        const std::size_t count = 4 + random.index(round % 10 == 0 ? 600 : 30);
        std::vector<Vec3> polygon;
        for (std::size_t i = 0; i < count; ++i) {
            const double angle = 2 * pi * static_cast<double>(i) / static_cast<double>(count);
            polygon.push_back(place(Vec3(std::cos(angle), std::sin(angle), 0) * random.uniform(0.1, 1)));
        }
        double area = 0;
        for (std::size_t i = 0; i < count; ++i)
            area += length(area_normal({place.offset, polygon[i], polygon[(i + 1) % count]})) / 2;
        Mesh mesh{polygon};
        triangulate(polygon, mesh.triangles);
        ASSERT_EQ(mesh.triangles.size(), count - 2);
        ASSERT_NEAR(mesh.area() / area, 1, 1e-7);
    }
}

TEST(Triangulate, CoversLargePolygonsOfEveryKindWithoutATriangleTurnedOver) {
    for (const auto& [name, polygon] : large_polygons(2000)) {
        double area = 0;
        for (std::size_t i = 0; i < polygon.size(); ++i)
            area += cross(polygon[i], polygon[(i + 1) % polygon.size()]).z / 2;
        Mesh mesh{polygon};
        triangulate(polygon, mesh.triangles);
        ASSERT_EQ(mesh.triangles.size(), polygon.size() - 2) << name;
        EXPECT_NEAR(mesh.area() / area, 1, 1e-10) << name;
    }
}

TEST(ConvexHull, OfManyPointsHasOnlyCornersAndIsClosed) {
    constexpr int sides = 600;
    for (const Transform& place : placements()) {
        Mesh prism;
        prism.append(cylinder_mesh(1, 2, sides), place.affine());
        prism.append(cylinder_mesh(1, 1, sides), place.affine());
        prism.append(cylinder_mesh(0.5, 2, sides), place.affine());
        const MeshReport round = inspect(must(convex_hull(prism.vertices)));
        EXPECT_EQ(round.vertices, 2U * sides);
        EXPECT_NEAR(must(round.volume) / std::pow(place.scale.x, 3), sides * std::sin(2 * pi / sides), 1e-7);

        Mesh lattice;
        for (int layer = 0; layer <= 12; ++layer)
            lattice.append(grid_mesh({0, 0, layer / 12.0}, {1, 0, 0}, {0, 1, 0}, 12), place.affine());
        const MeshReport cube = inspect(must(convex_hull(lattice.vertices)));
        EXPECT_EQ(cube.vertices, 8U);
        EXPECT_NEAR(must(cube.volume) / std::pow(place.scale.x, 3), 1, 1e-7);
    }
}

TEST(Bounding, RecoversATurnedShape) {
    Random random(4);
    for (int round = 0; round < 5; ++round) {
        const Box box{random.in_ball(100), {0.3, 1, 2}, mat3_cast(random.rotation())};
        const Vec3 half = bounding_box(box_mesh(box).vertices).half;
        EXPECT_NEAR(half.x * half.y * half.z, 0.6, 1e-9);
        EXPECT_NEAR(bounding_sphere(box_mesh(box).vertices).radius, length(box.half), 1e-9);

        const Capsule capsule{box.corner(0), box.corner(7), 0.4};
        const std::vector<Vec3> points = capsule_mesh(capsule).vertices;
        const Capsule fitted = bounding_capsule(points);
        EXPECT_NEAR(volume(fitted) / volume(capsule), 1, 0.02);
        for (const Vec3& point : points) ASSERT_LT(nearest_surface(fitted, point).distance, 1e-9);
    }
}

}  // namespace
}  // namespace hitlab::test
