#include <bit>
#include <thread>

#include "core/query/simd.hpp"
#include "tests/support/random_scene.hpp"

namespace hitlab::test {
namespace {

struct SphereScene : RandomScene {
    using RandomScene::RandomScene;

    /// Returns how many hits there were.
    std::size_t check_cast() {
        const QueryRequest request = random_request();
        const auto& [kind, ray, radius, options, shape] = request;
        const auto expected = brute_force(options.layers, ray.max_distance, [&](const Piece& piece) {
            return piece.cast(request.ray, request.radius, request.options);
        });
        for (const std::string& target : simd_targets()) {
            SCOPED_TRACE(target);
            use_simd_target(target);
            std::vector<Hit> hits;
            run_query(world, request, hits);
            expect_same(hits, expected);
            for (const Hit& hit : hits) check_contact(request, hit);
            const auto first = radius == 0 && ray.max_distance < infinity
                                   ? linecast(world, ray.origin, ray.at(ray.max_distance), options)
                                   : sphere_cast(world, ray, radius, options);
            EXPECT_NEAR(first ? first->distance : -size, expected.empty() ? -size : expected[0].distance,
                        10 * tolerance());
            EXPECT_EQ(any_hit(world, ray, radius, options).has_value(), !expected.empty());
        }
        return expected.size();
    }

    /// Checks that the point is on a piece, and that the normal leads straight away from that piece.
    void check_contact(const QueryRequest& request, const Hit& hit) const {
        if (hit.distance == 0) return;
        EXPECT_TRUE(close(hit.point + hit.normal * request.radius, request.ray.at(hit.distance), tolerance()));
        EXPECT_LT(dot(hit.normal, request.ray.direction), 0);
        EXPECT_TRUE(std::ranges::any_of(pieces[hit.object], [&](const Piece& piece) {
            return std::abs(piece.gap(hit.point)) < tolerance() &&
                   std::abs(piece.gap(hit.point + hit.normal * size) - size) < 1e3 * tolerance();
        }));
    }

    void check_nearest() {
        const Sphere ball{center + random.in_ball(7 * size), random.uniform(0, 3 * size)};
        const auto expected = brute_force(default_layers, ball.radius,
                                          [&](const Piece& piece) { return std::max(0.0, piece.gap(ball.center)); });
        for (const std::string& target : simd_targets()) {
            use_simd_target(target);
            std::vector<Hit> hits;
            overlap_sphere(world, ball, hits);
            expect_same(hits, expected);
            const auto nearest = closest_point(world, ball.center, ball.radius);
            EXPECT_NEAR(nearest ? distance(nearest->point, ball.center) : -size,
                        expected.empty() ? -size : expected[0].distance, tolerance());
        }
    }
};

class QueryProperty : public ::testing::TestWithParam<std::pair<double, double>> {
    void TearDown() override { use_simd_target(""); }
};

TEST_P(QueryProperty, EqualsBruteForceOnEverySimdTarget) {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < 4 && !HasFailure(); ++seed) {
        SphereScene scene(seed + std::bit_cast<std::uint64_t>(GetParam().first), GetParam().first,
                          Vec3(1, -0.3, 0.6) * GetParam().second);
        for (int i = 0; i < 120; ++i) hits += scene.check_cast();
        for (int i = 0; i < 15; ++i) scene.check_nearest();
    }
    EXPECT_GT(hits, 300U);
}

INSTANTIATE_TEST_SUITE_P(SizesAndOffsets, QueryProperty,
                         ::testing::Values(std::pair(1.0, 0.0), std::pair(1e-8, 0.0), std::pair(1e8, 0.0),
                                           std::pair(1.1, 1e6)));

TEST(World, StaysRightWhileObjectsComeGoAndMove) {
    SphereScene scene(11, 1, Vec3(0));
    for (int step = 0; step < 300 && !HasFailure(); ++step) {
        const auto id = static_cast<ObjectId>(scene.random.index(scene.instances.size() + 8));
        scene.instances.resize(std::max<std::size_t>(scene.instances.size(), id + 1));
        scene.instances[id] = scene.random_instance(id);
        scene.world.set(id, scene.instances[id]);
        if (step % 3 == 0) {
            scene.world.remove(id);
            scene.pieces[id].clear();
        }
        if (step % 4 == 0) scene.check_cast();
    }
    use_simd_target("");
}

TEST(World, AddingInOrderKeepsQueriesLogarithmic) {
    World world;
    const ColliderPtr ball = make_collider({Sphere{Vec3(0), 0.4}});
    for (ObjectId id = 0; id < 20'000; ++id) world.set(id, {ball, {Mat3(1), {id, 0, 0}}});
    for (ObjectId id = 0; id < 20'000; id += 2) world.move(id, {Mat3(1), {20'000 - id, 0, 0}});
    QueryStats stats;
    EXPECT_EQ(must(raycast(world, {{12, 5, 0}, {0, -1, 0}}, {}, &stats)).object, 19'988U);
    EXPECT_LT(stats.node_visits, 30U);
    EXPECT_EQ(stats.shape_tests, 1U);
}

TEST(World, ManyThreadsGetTheAnswersOfOne) {
    const SphereScene scene(5, 1, Vec3(0));
    const std::vector<Ray> rays = rays_at(scene.world.bounds(), 3000);
    std::vector<std::vector<std::optional<Hit>>> answers(4, std::vector<std::optional<Hit>>(rays.size()));
    {
        std::vector<std::jthread> threads;
        threads.reserve(answers.size());
        for (auto& hits : answers) threads.emplace_back([&] { cast_batch(scene.world, rays, 0.1, hits); });
    }
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Hit alone = sphere_cast(scene.world, rays[i], 0.1).value_or(Hit{});
        for (const auto& hits : answers) ASSERT_EQ(hits[i].value_or(Hit{}).distance, alone.distance);
    }
}

}  // namespace
}  // namespace hitlab::test
