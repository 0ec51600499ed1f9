// A ray has several code paths through the kernels: alone, in a batch or in a packet, by a hull's planes or by its
// triangles, and on each SIMD target. All must give the same hit to the bit, also where it is a tie.

#include "core/query/batch.hpp"
#include "core/query/simd.hpp"
#include "tests/support/random_scene.hpp"

namespace hitlab::test {
namespace {

using Hits = std::vector<std::optional<Hit>>;

auto fields_of(const std::optional<Hit>& found) {
    const Hit hit = found.value_or(Hit{-1});
    return std::tuple(hit.distance, hit.point.x, hit.point.y, hit.point.z, hit.normal.x, hit.normal.y, hit.normal.z,
                      hit.object, hit.part, hit.triangle);
}

/// Returns the hits.
Hits expect_one_answer(const World& world, std::span<const Ray> rays, const QueryOptions& options) {
    Hits expected;
    for (const Ray& ray : rays) expected.push_back(raycast(world, ray, options));
    for (const std::string& target : simd_targets()) {
        use_simd_target(target);
        Hits batch(rays.size(), Hit{7});
        cast_batch(world, rays, 0, batch, options);
        std::vector<std::uint8_t> blocked(rays.size(), 7);
        any_hit_batch(world, rays, blocked, options);
        for (std::size_t i = 0; i < rays.size() && !::testing::Test::HasFailure(); ++i) {
            EXPECT_EQ(blocked[i], expected[i] ? 1 : 0) << target << ", any-hit, ray " << i;
            EXPECT_EQ(fields_of(batch[i]), fields_of(expected[i])) << target << ", batch, ray " << i;
            EXPECT_EQ(fields_of(raycast(world, rays[i], options)), fields_of(expected[i])) << target << ", ray " << i;
        }
    }
    use_simd_target("");
    return expected;
}

std::ptrdiff_t count_of(const Hits& hits) {
    return std::ranges::count_if(hits, &std::optional<Hit>::has_value);
}

/// Aims at vertices, at the middles of edges and into faces; from near, from far and from the surface itself.
std::vector<Ray> rays_at_features(const Mesh& mesh, const Affine& place, Random& random, std::size_t count) {
    const double size = mesh.bounds().transformed(place).diagonal();
    std::vector<Ray> rays;
    while (rays.size() < count) {
        const auto [a, b, c] = mesh.corners(random.index(mesh.triangles.size()));
        const Vec3 target = place(std::array{a, (a + b) / 2.0, (a + b + c) / 3.0}[random.index(3)]);
        const Vec3 away = random.index(4) == 0 ? Mat3(1)[static_cast<int>(random.index(3))] : random.direction();
        rays.push_back({target + away * size * std::array{0.0, 0.01, 2.0, 1e4}[random.index(4)], -away});
    }
    return rays;
}

TEST(RayPaths, AgreeAmongAllKindsOfShapes) {
    for (const double size : {1e-8, 1.0, 1e8}) {
        RandomScene scene(3, size, Vec3(size));
        std::vector<Ray> rays(700);
        for (Ray& ray : rays) ray = scene.random_request().ray;
        rays[5].direction = Vec3(0);
        rays[70].origin.x = std::nan("");
        rays.back().max_distance = 0;
        for (const QueryOptions& options : {QueryOptions{}, {0xf0, true}, {all_layers, false, StartInside::report}})
            EXPECT_GT(count_of(expect_one_answer(scene.world, rays, options)), 100);
    }
}

/// Returns rays row by row through a rectangle around `target`, from one point `back` from it or else parallel.
std::vector<Ray> picture_of(const Vec3& target, const Vec3& back, double width, const glm::ivec2& size,
                            bool is_parallel) {
    const Mat3 axes = basis_around(normalize(back));
    std::vector<Ray> rays;
    for (int i = 0; i < size.x * size.y; ++i) {
        const Vec3 offset = axes * Vec3(glm::ivec2(i % size.x, i / size.x) - size / 2, 0) * (width / size.x);
        rays.push_back(is_parallel ? Ray{target + back + offset, -back} : Ray{target + back, offset - back});
    }
    return rays;
}

/// Returns the share of the rays that go in packets.
double share_in_packets(const World& world, std::span<const Ray> rays) {
    const RayTiles tiles(rays);
    Hits hits(rays.size());
    const std::size_t left_out = cast_packets(world, tiles, 0, tiles.size(), {.nearest = hits}, {}).size();
    return 1 - static_cast<double>(left_out) / static_cast<double>(rays.size());
}

TEST(RayPaths, PacketsAgreeAmongAllKindsOfShapes) {
    Random random(12);
    for (const double size : {1e-8, 1.0, 1e8}) {
        const RandomScene scene(3, size, Vec3(size));
        const Aabb bounds = scene.world.bounds();
        for (const QueryOptions& options : {QueryOptions{}, {0xf0, true}, {all_layers, false, StartInside::report}}) {
            for (const bool is_parallel : {false, true}) {
                // The eye is inside the scene or outside it, and the rows are no multiple of a tile.
                const Vec3 back = random.direction() * bounds.diagonal() * (options.backfaces ? 1 : 0.1);
                std::vector<Ray> rays = picture_of(bounds.center(), back, bounds.diagonal() / 8, {37, 21}, is_parallel);
                for (std::size_t i = 0; i < rays.size(); i += 3)
                    rays[i].max_distance = random.uniform(0, 2 * length(back));
                rays[100].direction = Vec3(0);
                rays[400].max_distance = -1;
                EXPECT_GT(count_of(expect_one_answer(scene.world, rays, options)), 30);
                EXPECT_GT(share_in_packets(scene.world, rays), 0.7);
            }
        }
    }
}

TEST(RayPaths, PacketsAreWatertightAtVerticesAndEdges) {
    Random random(13);
    const Mesh grid = grid_mesh(Vec3(0), {0, 0, 16}, {16, 0, 0}, 16);
    const ColliderPtr sheet = make_collider({MeshShape(grid)});
    for (int turn = 0; turn < 12; ++turn) {
        const Affine place =
            turn < 2 ? Affine{} : Transform{Vec3(turn % 3 * 1e5), random.rotation(), {2, -0.7, 1}}.affine();
        const World world(std::vector<Instance>(turn / 2 % 2 + 1, {sheet, place}));
        // From high above, from just above, and nearly along the sheet.
        const Vec3 eye = std::array{Vec3(8, 30, 8), Vec3(3, 2, 5), Vec3(-40, 0.01, 7)}[turn / 4];
        std::vector<Ray> rays;
        for (int i = 0; i < 31 * 31; ++i) {
            const Vec3 target = place(Vec3(glm::ivec3(i % 31 + 1, 0, i / 31 + 1)) / 2.0);
            const Vec3 back = place.linear * (eye - Vec3(8, 0, 8));
            rays.push_back(turn % 2 == 0 ? Ray{target + back, -back} : Ray{place(eye), target - place(eye)});
        }
        EXPECT_EQ(count_of(expect_one_answer(world, rays, {.backfaces = true})), std::ssize(rays)) << turn;
        EXPECT_GT(share_in_packets(world, rays), 0.3) << turn;
    }
}

TEST(RayPaths, RaysInAnyOrderAreSortedIntoPackets) {
    Random random(14);
    const World world(make_collider({MeshShape(sphere_mesh({Vec3(0), 1}, 100))}));
    for (const bool is_parallel : {false, true}) {
        std::vector<Ray> rays(6000);
        for (Ray& ray : rays)
            ray = is_parallel ? Ray{random.in_ball(1.5) + Vec3(3, 1, 0), {-3, -1, 0}}
                              : Ray{Vec3(0.1), random.direction()};
        rays[9].direction = Vec3(0);
        rays[10].origin.y = infinity;
        EXPECT_FALSE(suit_packets(world, RayTiles(rays)));
        EXPECT_TRUE(suit_packets(world, RayTiles::sorted(rays)));
        EXPECT_GT(count_of(expect_one_answer(world, rays, {.backfaces = true})), 2000);
    }
}

TEST(RayPaths, TheRowsOfAPictureAreFound) {
    for (const bool is_parallel : {false, true}) {
        const std::vector<Ray> rays = picture_of(Vec3(0), {1, 2, 3}, 3, {100, 20}, is_parallel);
        std::array<std::size_t, RayTiles::rays_in_one> indices{};
        ASSERT_EQ(RayTiles(rays).list(1, indices), indices.size());
        for (std::size_t i = 0; i < indices.size(); ++i) EXPECT_EQ(indices[i], i / 8 * 100 + i % 8 + 8);
    }
}

TEST(RayPaths, TheFirstTriangleAndTheFirstObjectWinATie) {
    const Mesh grid = grid_mesh(Vec3(0), {0, 0, 16}, {16, 0, 0}, 16);
    const std::vector<Instance> copies(40, {make_collider({MeshShape(grid)})});
    std::vector<Ray> rays;
    for (const Vec3& vertex : grid.vertices) rays.push_back({vertex + Vec3(0, 4, 0), {0, -1, 0}});
    const Hits hits = expect_one_answer(World(copies), rays, {.backfaces = true});
    for (std::uint32_t vertex = 0; vertex < hits.size(); ++vertex) {
        const auto first = std::ranges::find_if(
            grid.triangles, [&](const Triangle& corners) { return std::ranges::count(corners, vertex) > 0; });
        EXPECT_EQ(must(hits[vertex]).triangle, first - grid.triangles.begin());
        EXPECT_EQ(must(hits[vertex]).object, 0U);
    }
}

TEST(RayPaths, AgreeAtTheEdgesOfALoneMesh) {
    Random random(4);
    const Mesh ball = sphere_mesh({Vec3(3), 1}, 40);
    const std::vector<Ray> rays = rays_at_features(ball, {}, random, 2000);
    EXPECT_GT(count_of(expect_one_answer(World(make_collider({MeshShape(ball)})), rays, {.backfaces = true})), 1900);
    EXPECT_EQ(count_of(expect_one_answer(World(), rays, {})), 0);
}

TEST(RayPaths, AHullsPlanesGiveTheHitOfItsTriangles) {
    Random random(6);
    std::vector<Vec3> rock(48), sheet(9), needle(12);
    for (Vec3& point : rock) point = random.direction() * Vec3(3, 2, 1.5);
    for (Vec3& point : sheet) point = random.in_ball(1) * Vec3(1, 0, 1);
    for (Vec3& point : needle) point = random.in_ball(1) * Vec3(1, 1e-5, 1e-5) + 50.0;
    for (const std::vector<Vec3>& points : {rock, sheet, needle, box_mesh(Box{Vec3(0), Vec3(1)}).vertices,
                                            cylinder_mesh({Vec3(0), {0, 1, 0}, 1}).vertices}) {
        const Hull hull = must(Hull::around(points));
        for (const Transform& transform : {Transform{}, {Vec3(1e6, 2, 3), random.rotation(), {2, -0.5, 1}}}) {
            const Affine place = transform.affine();
            const std::vector<Ray> rays = rays_at_features(hull.mesh(), place, random, 600);
            const Hits hits = expect_one_answer(World(std::array{Instance{make_collider({hull}), place}}), rays, {});
            const World triangles(std::array{Instance{make_collider({MeshShape(hull.mesh())}), place}});
            for (std::size_t i = 0; i < rays.size(); ++i) {
                std::optional<Hit> expected = raycast(triangles, rays[i]);
                if (expected) expected->triangle = no_triangle;
                ASSERT_EQ(fields_of(hits[i]), fields_of(expected)) << points.size() << " points, ray " << i;
            }
            EXPECT_GT(count_of(hits), 200);
        }
    }
}

// Shells within shells, each of which a ray has to enter, fill every list that a traversal has.
TEST(RayPaths, AgreeWithRaycastAllWhereEveryBoxIsMet) {
    Random random(8);
    std::vector<Instance> shells, crowd;
    const ColliderPtr ball = make_collider({Sphere{Vec3(0), 1}});
    for (int i = 0; i < 1500; ++i) shells.push_back({ball, {Mat3(std::pow(1.02, i)), Vec3(0)}});
    for (int i = 0; i < 6000; ++i) crowd.push_back({ball, {Mat3(0.2), random.in_ball(6)}});
    for (const World& world : {World(shells), World(crowd)}) {
        std::vector<Ray> rays = rays_at(Aabb::around(Vec3(0), Vec3(0.6)), 60);
        for (Ray& ray : rays) ray.origin -= ray.direction * (random.index(2) == 0 ? 20.0 : -1.0);
        const Hits hits = expect_one_answer(world, rays, {});
        std::vector<Hit> all;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            raycast_all(world, rays[i], all);
            EXPECT_EQ(fields_of(hits[i]), fields_of(all.empty() ? std::nullopt : std::optional(all[0])));
        }
        EXPECT_GT(count_of(hits), 30);
    }
}

// Balls that grow along a line make a tree so deep that a batch has to hand its rays over.
TEST(RayPaths, AgreeInATreeTooDeepForABatch) {
    const ColliderPtr ball = make_collider({Sphere{Vec3(0), 1}});
    std::vector<Instance> row(6000);
    for (std::size_t i = 0; i < row.size(); ++i) {
        const double x = std::pow(1.005, static_cast<double>(i));
        row[i] = {ball, {Mat3(0.1 * x), {x, 0, 0}}};
    }
    const std::vector<Ray> rays(60, {Vec3(0), {1, 0, 0}});
    for (const std::optional<Hit>& hit : expect_one_answer(World(row), rays, {}))
        EXPECT_NEAR(must(hit).distance, 0.9, 1e-12);
}

TEST(TriangleTree, BoundsUnderATransformHoldTheMeshTightly) {
    Random random(2);
    Mesh mesh = sphere_mesh({Vec3(100), 1}, 60);
    for (Vec3& vertex : mesh.vertices) vertex += random.in_ball(0.1);
    const MeshShape shape(mesh);
    for (int i = 0; i < 50; ++i) {
        const Quat turn = i % 5 == 0 ? angleAxis(random.uniform(0, 0.01), random.direction()) : random.rotation();
        const Affine place = Transform{random.in_ball(9), turn, random.in_box({Vec3(-2), Vec3(2)})}.affine();
        Aabb exact;
        for (const Vec3& vertex : mesh.vertices) exact.grow(place(vertex));
        const Aabb box = shape.tree().bounds_under(place);
        const Vec3 spare = min(exact.min - box.min, box.max - exact.max);
        EXPECT_GE(min_component(spare), 0);
        EXPECT_LT(max_component(box.size() - exact.size()), 0.02 * exact.diagonal());
    }
}

}  // namespace
}  // namespace hitlab::test
