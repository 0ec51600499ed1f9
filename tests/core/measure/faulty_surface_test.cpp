// Surfaces as scanners and modellers leave them, and the search for a path at its limits.

#include "core/base/parallel.hpp"
#include "core/io/models/model_file.hpp"
#include "core/measure/girth.hpp"
#include "core/measure/path_search.hpp"
#include "core/measure/reading.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// The memory limit is so low that a runaway search fails at once.
constexpr PathSearchOptions frugal{.max_bytes = 30'000'000};

Surface surface_in(const char* name) {
    return must(Surface::of(must(read_model(source_folder / "tests/fixtures/shapes" / name)).mesh));
}

double geodesic_length(const Surface& surface, const Vec3& from, const Vec3& to,
                       const PathSearchOptions& options = frugal) {
    return must(search_path(surface, surface.snap(from), surface.snap(to), options)).length;
}

void add_face(Mesh& mesh, const Corners& corners) {
    mesh.append({{corners.begin(), corners.end()}, {{0, 1, 2}}});
}

/// Adds a face as it is, flipped, or split at a point inside it or on a side, which leaves a T-junction.
void add_abused(Mesh& mesh, Corners t, Random& random, int splits) {
    std::ranges::rotate(t, t.begin() + static_cast<std::ptrdiff_t>(random.index(3)));
    if (random.index(2) == 0) std::swap(t[1], t[2]);
    // Copies are often split at the same places, and sometimes anywhere.
    const Vec3 on_side = mix(t[0], t[1], random.index(2) == 0 ? 0.5 : random.uniform(0.1, 0.9));
    const std::size_t choice = splits > 0 ? random.index(4) : 0;
    if (choice < 2) return add_face(mesh, t);
    const Vec3 point = choice == 2 ? on_side : mix(on_side, t[2], random.uniform(0.2, 0.8));
    for (int side = choice == 2 ? 1 : 0; side < 3; ++side)
        add_abused(mesh, {t[side], t[(side + 1) % 3], point}, random, splits - 1);
}

Mesh abused(const Mesh& mesh, Random& random) {
    Mesh result;
    const double doubled = random.uniform(-0.2, 1.2);
    const int splits = static_cast<int>(random.index(3));
    for (const std::size_t i : random.shuffled(mesh.triangles.size())) {
        for (int copy = 0; copy < 3 && (copy == 0 || random.uniform() < doubled); ++copy)
            add_abused(result, mesh.corners(i), random, splits);
    }
    return result;
}

Mesh rough_ball(int segments, double roughness, Random& random) {
    Mesh ball = welded(sphere_mesh({Vec3(0), 1}, segments));
    for (Vec3& vertex : ball.vertices) vertex = vertex * random.uniform(1 - roughness, 1 + roughness);
    return ball;
}

TEST(FaultySurface, TheTorsosMeasureLikeAValidOne) {
    const double round = 64 * 0.15 * std::sin(pi / 32);
    for (const char* name : {"torso_duplicate.obj", "torso_few_faces_twice.obj", "torso_one_face_twice.obj",
                             "torso_two_sided.obj", "scan_fin.obj"}) {
        const Surface torso = surface_in(name);
        EXPECT_NEAR(geodesic_length(torso, {0.15, 0.4, 0}, {-0.15, 0.6, 0}), std::hypot(round / 2, 0.2), 1e-9) << name;
        const Girth loop = must(girth(torso, {0.15, 0.3, 0}));
        EXPECT_NEAR(loop.length, round, 1e-9) << name;
        EXPECT_NEAR(loop.tape, round, 1e-9) << name;
        EXPECT_TRUE(loop.gaps.empty()) << name;
    }
}

TEST(FaultySurface, AnInnerWallIsNoShortCut) {
    const Surface blocks = surface_in("two_blocks.obj");
    EXPECT_NEAR(must(girth(blocks, {0, 0.5, 0.25})).length, 6, 1e-12);
    EXPECT_NEAR(geodesic_length(blocks, {1, 0.5, 0}, {1, 0.5, 1}), 2, 1e-12);
    EXPECT_NEAR(geodesic_length(blocks, {1, 0.5, 0.25}, {1, 0.5, 0.75}), 0.5, 1e-12);
    EXPECT_TRUE(close(must(thickness(blocks, blocks.snap({0, 0.4, 0.3}), {-1, 0, 0})).second, {2, 0.4, 0.3}));
}

TEST(FaultySurface, BlocksThatOnlyTouchHaveOneGirth) {
    Mesh blocks = box_mesh(Aabb{Vec3(0), Vec3(2)});
    blocks.append(box_mesh(Aabb{{2, 0.3, 0.6}, {3, 1.2, 1.1}}));
    // This one shares only an edge, so it has a girth of its own.
    blocks.append(box_mesh(Aabb{{-1, 0, -1}, {0, 2, 0}}));
    const Surface surface = must(Surface::of(blocks));
    EXPECT_NEAR(must(girth(surface, {1, 1, 2})).length, 10, 1e-12);
    EXPECT_NEAR(must(girth(surface, {-1, 1, -0.5})).length, 4, 1e-12);
}

TEST(FaultySurface, APathCrossesATJunction) {
    EXPECT_NEAR(geodesic_length(surface_in("tj.obj"), {0.9, 0, 0.5}, {1.1, 0, 0.5}), 0.2, 1e-12);

    // Also where a file's six decimals have moved the vertices off the edge, and where --weld closes a seam.
    for (const double gap : {0.0, 0.002}) {
        const Affine turn = Transform{Vec3(0), Random(5).rotation()}.affine();
        Mesh panels;
        panels.append(grid_mesh(Vec3(0), {1, 0, 0}, {0, 1, 0}, 3), turn);
        panels.append(grid_mesh({1 + gap, 0, 0}, {1, 0, 0}, {0, 1, 0}, 7), turn);
        for (Vec3& vertex : panels.vertices) vertex = round(vertex * 1e6) / 1e6;
        const Surface sewn = must(Surface::of(panels, 1.5 * gap));
        EXPECT_NEAR(geodesic_length(sewn, turn({0.8, 0.5, 0}), turn({1.2, 0.5, 0})), 0.4, 1e-6) << gap;
    }
}

TEST(FaultySurface, AFinCountsOnlyForAPointOnIt) {
    // A web in the corner between a floor and a wall.
    Mesh corner = grid_mesh({0, 0, -2}, {4, 0, 0}, {0, 0, 4}, 4);
    corner.append(grid_mesh({0, 0, -2}, {0, 4, 0}, {0, 0, 4}, 4));
    add_face(corner, {{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}});
    const Surface surface = must(Surface::of(corner));
    EXPECT_NEAR(geodesic_length(surface, {2, 0, 0}, {0, 2, 0}), 4, 1e-12);
    EXPECT_NEAR(geodesic_length(surface, {3, 0, 0}, {0, 3, 0}), 6, 1e-12);
    EXPECT_NEAR(geodesic_length(surface, {1, 0.5, 0}, {0.5, 1, 0}), std::sqrt(0.5), 1e-12);
    const std::optional<Hit> hit = surface.cast({{0.5, 1, -0.5}, normalize(Vec3(0, -1, 1))}, false);
    EXPECT_TRUE(close(must(hit).point, {0.5, 0, 0.5}));
}

TEST(FaultySurface, AFinDoesNotLeadAGirthAstrayAtAHole) {
    Mesh tube = lathe_mesh(std::array<Vec2, 2>{{{1, 0}, {1, 1}}}, 32);
    tube.triangles.erase(tube.triangles.begin() + 4, tube.triangles.begin() + 6);
    tube.append(grid_mesh({-1, 0, 0}, {-0.5, 0, 0}, {0, 1, 0}));
    const Girth loop = must(girth(must(Surface::of(tube)), {-1.4, 0.5, 0}));
    EXPECT_NEAR(loop.length, 64 * std::sin(pi / 32), 1e-12);
    EXPECT_EQ(loop.gaps.size(), 1U);
}

TEST(FaultySurface, TwoSidedClothIsOneSheetThoughItsBentQuadsAreCutBothWays) {
    Random random(2);
    constexpr std::uint32_t cells = 12;
    Mesh front;
    std::vector<Triangle> back;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            front.vertices.emplace_back(column, random.uniform(-0.1, 0.1), row);
            if (row == cells || column == cells) continue;
            const std::uint32_t a = row * (cells + 1) + column;
            const std::uint32_t d = a + cells + 1;
            front.triangles.insert(front.triangles.end(), {{a, a + 1, d + 1}, {a, d + 1, d}});
            back.insert(back.end(), {{d, d + 1, a + 1}, {d, a + 1, a}});
        }
    }
    Mesh cloth = front;
    cloth.triangles.insert(cloth.triangles.end(), back.begin(), back.end());
    const Surface both = must(Surface::of(cloth));
    EXPECT_EQ(both.mesh().triangles.size(), front.triangles.size());
    EXPECT_NEAR(geodesic_length(both, {0.2, 0, 0.5}, {11, 0, 9.4}),
                geodesic_length(must(Surface::of(front)), {0.2, 0, 0.5}, {11, 0, 9.4}), 1e-12);
}

TEST(FaultySurface, AFlatTetrahedronAndASmallPartOfALargeSceneStayWhole) {
    Mesh scene{{{0, 0, 0}, {1, 0.05, 0}, {1, 0, 1}, {0, 0.05, 1}}, {{0, 1, 2}, {0, 2, 3}, {3, 2, 1}, {3, 1, 0}}};
    scene.append(grid_mesh({-500, -1, -500}, {1000, 0, 0}, {0, 0, 1000}));
    scene.append(grid_mesh({0, -0.999, 0}, {0.01, 0, 0}, {0, 0.01, 0}, 10));
    EXPECT_EQ(must(Surface::of(scene)).mesh().triangles.size(), scene.triangles.size());
}

TEST(FaultySurface, DoublingFlippingAndSplittingFacesChangesNoPathAndNoGirth) {
    struct Form {
        Mesh mesh;
        Vec3 from, to;
        double path, girth;
    };
    const double side = 2 * std::sin(pi / 12);
    const std::vector<Form> forms{{box_mesh(Aabb{Vec3(-1), Vec3(1)}), Vec3(-1), Vec3(1), 2 * std::sqrt(5), 8},
                                  {cylinder_mesh(1, 6, 12), {1, -1, 0}, {-1, 1, 0}, std::hypot(6 * side, 2), 12 * side},
                                  {lathe_mesh(std::array<Vec2, 3>{{{1, -1}, {1, 0.5}, {1, 1}}}, 12),
                                   {1, -0.5, 0},
                                   {0, 0.7, 1},
                                   std::hypot(3 * side, 1.2),
                                   12 * side}};
    Random random(11);
    const std::vector<Transform> places = placements();
    for (int trial = 0; trial < 120; ++trial) {
        const Form& form = forms[trial % forms.size()];
        const Transform& place = places[random.index(places.size())];
        const Affine affine = place.affine();
        Mesh mesh;
        mesh.append(abused(form.mesh, random), affine);
        const Surface surface = must(Surface::of(mesh));
        ASSERT_NEAR(geodesic_length(surface, affine(form.from), affine(form.to)) / place.scale.x, form.path, 1e-7)
            << trial;
        const Vec3 at(1, random.index(3) == 0 ? 0 : random.uniform(-0.9, 0.9), 0);
        const Girth loop = must(girth(surface, affine(at), place.rotation * Vec3(0, 1, 0)));
        ASSERT_NEAR(loop.length / place.scale.x, form.girth, 1e-7) << trial;
        ASSERT_TRUE(loop.gaps.empty()) << trial;
    }
}

TEST(FaultySurface, FaultyFacesChangeNoMeasurementOnARoughBall) {
    Random random(12);
    for (int trial = 0; trial < 12; ++trial) {
        const Mesh ball = rough_ball(12, 0.2, random);
        const Surface valid = must(Surface::of(ball));
        const Surface faulty = must(Surface::of(abused(ball, random)));
        for (int i = 0; i < 8; ++i) {
            const Vec3 from = valid.snap(random.direction()).position;
            const Vec3 to = valid.snap(random.direction()).position;
            ASSERT_NEAR(geodesic_length(faulty, from, to), geodesic_length(valid, from, to), 1e-8) << trial;
            ASSERT_NEAR(must(girth(faulty, from, to)).length, must(girth(valid, from, to)).length, 1e-8) << trial;
            const SweepOptions coarse{8, 45};
            ASSERT_NEAR(must(plane_sweep(faulty, from, to, coarse)).shortest().length,
                        must(plane_sweep(valid, from, to, coarse)).shortest().length, 1e-8)
                << trial;
        }
    }
}

TEST(PathSearch, TheLowerBoundIsNeverAboveTheTrueDistanceAndChangesNoPath) {
    Random random(13);
    for (int trial = 0; trial < 24; ++trial) {
        Mesh mesh = rough_ball(16, trial % 4 * 0.1, random);
        // Slivers, holes, T-junctions and branches.
        if (trial % 3 == 0) mesh = abused(mesh, random);
        for (int hole = 0; trial % 3 == 1 && hole < 20; ++hole)
            mesh.triangles[random.index(mesh.triangles.size())] = mesh.triangles[0];
        for (Vec3& vertex : mesh.vertices) vertex.x *= trial % 2 == 0 ? 1 : 20;
        const Surface surface = must(Surface::of(mesh));
        const std::vector<Vec3>& vertices = surface.mesh().vertices;
        const Vec3 goal = trial % 5 == 0 ? vertices[0] : surface.snap(random.direction()).position;
        const std::vector<double> lower_bounds =
            distance_lower_bounds(surface, surface.snap(goal), surface.snap(random.direction()));
        // Only the slivers of a stretched ball may keep the marching from converging.
        ASSERT_TRUE(lower_bounds.size() == vertices.size() || trial % 2 != 0) << trial;
        for (int i = 0; i < 25; ++i) {
            const std::size_t vertex = random.index(vertices.size());
            const double exact = geodesic_length(surface, vertices[vertex], goal, {frugal.max_bytes, infinity});
            ASSERT_LE(lower_bounds.empty() ? 0 : lower_bounds[vertex], exact + 1e-9) << trial;
            ASSERT_NEAR(geodesic_length(surface, vertices[vertex], goal, {frugal.max_bytes, 0, 0}), exact, 1e-8)
                << trial;
        }
    }
}

TEST(PathSearch, TheLowerBoundIsCloseWhereTheStraightDistanceIsNot) {
    Random random(14);
    const Surface ball = must(Surface::of(rough_ball(96, 0.003, random)));
    const SurfacePoint goal = ball.snap({1, 0.3, 0.1});
    const SurfacePoint start = ball.snap({-1, -0.2, 0.3});
    const std::uint32_t vertex = ball.mesh().triangles[start.triangle][0];
    const double exact = geodesic_length(ball, ball.mesh().vertices[vertex], goal.position);
    EXPECT_LT(distance(start.position, goal.position), 0.75 * exact);
    EXPECT_GT(distance_lower_bounds(ball, goal, start).at(vertex), 0.95 * exact);
}

TEST(PathSearch, SwitchingTheHeuristicChangesNoLengthAndThreadsChangeNoPoint) {
    Random random(15);
    const Surface ball = must(Surface::of(rough_ball(48, 0.02, random)));
    for (int trial = 0; trial < 8; ++trial) {
        const SurfacePoint from = ball.snap(random.direction()), to = ball.snap(random.in_ball(0.5) - from.position);
        const PathSearchOptions midway{.overlap = 0.2 * trial};
        const SurfacePath path = must(search_path(ball, from, to, midway));
        EXPECT_NEAR(path.length, must(search_path(ball, from, to, {.patience = infinity})).length, 1e-12);
        with_threads(1, [&] { EXPECT_EQ(must(search_path(ball, from, to, midway)).points, path.points); });
    }
}

TEST(PathSearch, StopsAtItsMemoryLimitAndSaysSo) {
    const Surface ball = must(Surface::of(sphere_mesh({Vec3(0), 1}, 64)));
    EXPECT_TRUE(fails_with(search_path(ball, ball.snap({1, 0, 0}), ball.snap({-1, 0.1, 0}), {.max_bytes = 20'000}),
                           "needs more memory than its limit of 20.0 kB"));
}

}  // namespace
}  // namespace hitlab::test
