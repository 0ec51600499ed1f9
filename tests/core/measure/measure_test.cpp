#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/measure/girth.hpp"
#include "core/measure/reading.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Also checks that the path is the same both ways, and lies on the surface.
SurfacePath measure(const Surface& surface, const Vec3& from, const Vec3& to) {
    SurfacePath path = must(shortest_path(surface, surface.snap(from), surface.snap(to)));
    EXPECT_NEAR(must(shortest_path(surface, surface.snap(to), surface.snap(from))).length, path.length,
                1e-8 * surface.size());
    for (std::size_t i = 1; i < path.points.size(); ++i) {
        const Vec3 middle = (path.points[i - 1] + path.points[i]) / 2.0;
        EXPECT_TRUE(close(surface.snap(middle).position, middle, 1e-8 * surface.size()));
    }
    return path;
}

void expect_length(const Mesh& mesh, const Vec3& from, const Vec3& to, double expected) {
    for (const Transform& place : placements()) {
        Mesh moved;
        moved.append(mesh, place.affine());
        EXPECT_NEAR(measure(must(Surface::of(moved)), place.affine()(from), place.affine()(to)).length / place.scale.x,
                    expected, 1e-7);
    }
}

Mesh seamed_cube(int cells) {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {0.0, 1.0})
            mesh.append(grid_mesh(Mat3(1)[axis] * side, Mat3(1)[(axis + 1) % 3], Mat3(1)[(axis + 2) % 3], cells));
    }
    return mesh;
}

TEST(Geodesic, CrossesSeamsAndFlippedFaces) {
    for (const int cells : {1, 8}) expect_length(seamed_cube(cells), Vec3(0), Vec3(1), std::sqrt(5));
    expect_length(seamed_cube(4), {0.5, 0.5, 0}, {0.5, 0.5, 1}, 2);
}

TEST(Geodesic, CrossesACoarseMeshStraight) {
    expect_length(grid_mesh(Vec3(0), {3, 0, 0}, {0, 0, 4}), {3, 0, 0}, {0, 0, 4}, 5);
}

TEST(Geodesic, CrossesANonManifoldEdgeAndAPinchedVertex) {
    Mesh fins;
    for (const Vec3& toward : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0)})
        fins.append(grid_mesh(Vec3(0), {0, 0, 1}, toward));
    expect_length(fins, {1, 0, 0}, {0, 1, 1}, std::sqrt(5));
    Mesh pinched = seamed_cube(2);
    pinched.append(seamed_cube(2), {Mat3(1), Vec3(1)});
    expect_length(pinched, Vec3(0), {2, 2, 1}, std::sqrt(5) + std::sqrt(2));
}

TEST(Geodesic, CrossesTrianglesWithoutArea) {
    const Mesh mesh{{{0, 0, 0}, {2, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1, -1, 0}},
                    {{0, 1, 3}, {0, 2, 1}, {0, 4, 2}, {2, 4, 1}, {0, 0, 3}}};
    expect_length(mesh, {1.2, 0.5, 0}, {0.6, -0.3, 0}, 1);
    expect_length(mesh, {1, 0, 0}, {1, 0.5, 0}, 0.5);
}

TEST(Geodesic, GoesRoundAHoleAndSaysSo) {
    Mesh plate = grid_mesh(Vec3(0), {3, 0, 0}, {0, 3, 0}, 3);
    plate.triangles.erase(plate.triangles.begin() + 8, plate.triangles.begin() + 10);
    expect_length(plate, {0, 1.5, 0}, {3, 1.5, 0}, 1 + std::sqrt(5));
    EXPECT_TRUE(measure(must(Surface::of(plate)), {0, 1.5, 0}, {3, 1.5, 0}).follows_border);
    EXPECT_FALSE(measure(must(Surface::of(plate)), {0.1, 0.5, 0}, {2.9, 0.6, 0}).follows_border);
}

TEST(Geodesic, SeparatePiecesHaveNoPathUntilWelded) {
    Mesh panels = grid_mesh(Vec3(0), {1, 0, 0}, {0, 1, 0});
    panels.append(grid_mesh({1.001, 0, 0}, {1, 0, 0}, {0, 1, 0}));
    const Surface apart = must(Surface::of(panels));
    EXPECT_TRUE(
        fails_with(shortest_path(apart, apart.snap(Vec3(0)), apart.snap({2, 0, 0})), "No path over the surface"));
    EXPECT_NEAR(must(plane_sweep(apart, {0, 0.5, 0}, {2, 0.5, 0})).shortest().length, 2, 1e-9);
    EXPECT_NEAR(measure(must(Surface::of(panels, 0.002)), {0, 0.5, 0}, {2, 0.5, 0}).length, 2, 1e-9);
}

TEST(Geodesic, SplittingAndFlippingTrianglesChangesNothing) {
    Random random(3);
    Mesh rough = sphere_mesh({Vec3(0), 1}, 16);
    for (Vec3& vertex : rough.vertices) vertex *= random.uniform(0.7, 1.3);
    Mesh split{rough.vertices};
    for (std::size_t i = 0; i < rough.triangles.size(); ++i) {
        const Triangle t = rough.triangles[i];
        const auto middle = static_cast<std::uint32_t>(split.vertices.size());
        split.vertices.push_back((rough.vertices[t[0]] + rough.vertices[t[1]] + rough.vertices[t[2]]) / 3.0);
        for (int k = 0; k < 3; ++k)
            split.triangles.push_back(random.uniform() < 0.5 ? Triangle{t[k], t[(k + 1) % 3], middle}
                                                             : Triangle{t[(k + 1) % 3], t[k], middle});
    }
    const Surface coarse = must(Surface::of(rough));
    const Surface fine = must(Surface::of(split));
    for (int i = 0; i < 200; ++i) {
        const Vec3 from = i % 2 == 0 ? random.direction() : rough.vertices[random.index(rough.vertices.size())];
        const Vec3 to = i % 3 == 0 ? rough.vertices[random.index(rough.vertices.size())] : random.direction();
        ASSERT_NEAR(measure(coarse, from, to).length, measure(fine, from, to).length, 1e-8);
    }
}

TEST(Geodesic, MatchesTheReferenceLengths) {
    SKIP_WITHOUT_DATA();
    const std::string table = must(read_text(data_folder() / "reference/geodesics.csv"));
    std::string_view rest = table;
    take_line(rest);
    std::map<std::string, Surface> surfaces;
    while (!rest.empty()) {
        const std::vector<std::string> cells = csv_cells(take_line(rest), ',');
        if (!surfaces.contains(cells[0]))
            surfaces.emplace(cells[0],
                             must(Surface::of(must(read_model(data_folder() / "models" / (cells[0] + ".obj"))).mesh)));
        const auto at = [&](int i) { return must(parse_number(cells[i])); };
        EXPECT_NEAR(measure(surfaces.at(cells[0]), {at(1), at(2), at(3)}, {at(4), at(5), at(6)}).length / at(7), 1,
                    1e-6)
            << cells[0];
    }
    EXPECT_EQ(surfaces.size(), 7U);
}

TEST(Geodesic, WorksOnModelsThatAreNotManifold) {
    SKIP_WITHOUT_DATA();
    for (const char* name : {"teapot.obj", "suzanne.obj"}) {
        const Surface surface = must(Surface::of(must(read_model(data_folder() / "models" / name)).mesh));
        Random random(4);
        for (int measured = 0; measured < 40;) {
            const SurfacePoint a = surface.snap(random.in_box(surface.world().bounds()));
            const SurfacePoint b = surface.snap(random.in_box(surface.world().bounds()));
            if (surface.piece_of(a) != surface.piece_of(b)) continue;
            EXPECT_GE(measure(surface, a.position, b.position).length, distance(a.position, b.position) - 1e-12);
            ++measured;
        }
    }
}

TEST(PlaneSweep, FollowsAGreatCircleAtAnyScaleAlsoForAVerticalChord) {
    for (const double radius : {1e-3, 1e3}) {
        const Surface ball = must(Surface::of(sphere_mesh({Vec3(0), radius}, 128)));
        const Vec3 from = Vec3(1, 1, 0) * (radius * std::sqrt(0.5));
        EXPECT_NEAR(must(plane_sweep(ball, from, from * Vec3(1, -1, 1))).shortest().length / radius, pi / 2, 2e-3);
    }
}

TEST(Girth, TakesTheNearestLoopAndSpansHollows) {
    Mesh body = seamed_cube(2);
    for (Vec3& vertex : body.vertices) vertex.x = vertex.x == 1 && vertex.z == 0.5 ? 0.625 : vertex.x;
    body.append(cylinder_mesh(0.25, 4, 32), {Mat3(1), {3, 0, 0}});
    const Surface surface = must(Surface::of(body));
    for (const double height : {0.3, 0.5, 1.0}) {
        const Girth chest = must(girth(surface, {0, height, 0}));
        EXPECT_NEAR(chest.length, 4.25, 1e-12);
        EXPECT_NEAR(chest.tape, 4, 1e-12);
        EXPECT_TRUE(chest.gaps.empty());
    }
    EXPECT_NEAR(must(girth(surface, {3, 0.3, 0})).length, 16 * std::sin(pi / 32), 1e-12);
    EXPECT_TRUE(fails_with(girth(surface, {0, 9, 0}), "does not cut"));
}

TEST(Girth, StartsAcrossALimbThatPointsAnyWay) {
    Random random(5);
    for (int round = 0; round < 10; ++round) {
        const Vec3 along = round == 0 ? upward : random.direction(), outward = basis_around(along)[0];
        const World limb = world_of(MeshShape(cylinder_mesh({-along, along, 0.1})));
        const Hit click = must(raycast(limb, {outward + along * 0.3, -outward}));
        const Vec3 normal = plane_across(limb, click.point, click.normal);
        // A limb within about 16 degrees of upright is measured level.
        EXPECT_GT(std::abs(dot(normal, std::abs(along.y) > 0.96 ? upward : along)), 0.995);
    }
    const World bar = world_of(MeshShape(box_mesh(Aabb{Vec3(0), {2, 1, 1}})));
    EXPECT_EQ(plane_across(bar, {1.8, 0.6, 1}, {0, 0, 1}), Vec3(1, 0, 0));
}

TEST(Girth, BridgesSmallGapsOnly) {
    Mesh tube = lathe_mesh(std::array<Vec2, 2>{{{1, 0}, {1, 1}}}, 32);
    for (const int first : {40, 4})
        tube.triangles.erase(tube.triangles.begin() + first, tube.triangles.begin() + first + 2);
    const Girth loop = must(girth(must(Surface::of(tube)), {0, 0.5, 1}));
    EXPECT_EQ(loop.gaps.size(), 2U);
    EXPECT_NEAR(loop.length, 64 * std::sin(pi / 32), 1e-12);
    tube.triangles.resize(30);
    EXPECT_TRUE(fails_with(girth(must(Surface::of(tube)), {0, 0.5, 1}), "the surface is open"));
}

TEST(Reading, GivesAnglesThicknessesAndLongerPaths) {
    const Surface cube = must(Surface::of(seamed_cube(1)));
    EXPECT_NEAR(must(take_reading(cube, {"", Measurement::Kind::angle, {{1, 1, 0}, {0, 0, 0}, {0, 1, 1}}})).value, 60,
                1e-9);
    EXPECT_NEAR(must(take_reading(cube, {"", Measurement::Kind::thickness, {{0.3, 1, 0.4}}})).value, 1, 1e-9);
    EXPECT_NEAR(must(take_reading(cube, {"", Measurement::Kind::path, {Vec3(0), Vec3(1), {1, 1, 0}}})).value,
                std::sqrt(5) + 1, 1e-9);
}

}  // namespace
}  // namespace hitlab::test
