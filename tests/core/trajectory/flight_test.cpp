#include "core/geometry/nearest.hpp"
#include "core/trajectory/aim.hpp"
#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

const Box ground{{0, -1, 0}, {500, 1, 500}};

TEST(Flight, PointsMatchTheClosedForm) {
    const Vec3 from(1, 2, 3);
    const Vec3 velocity(4, 9, -2);
    const double h = 0.02;
    const Vec3 g(0, -9.81, 0);
    const Flight plain = must(fly({}, from, velocity));
    const Flight windy = must(fly({}, from, velocity, {.stride = 7, .drag = 0.8, .wind = {3, 0, 1}}));
    ASSERT_EQ(plain.points.size(), 500U);
    ASSERT_EQ(windy.points.size(), 500U);
    const double k = 1 - 0.8 * h;
    const Vec3 terminal = Vec3(3, 0, 1) + g * (h * k / (1 - k));
    for (double n = 0; n < 500; ++n) {
        const auto i = static_cast<std::size_t>(n);
        EXPECT_TRUE(close(plain.points[i], from + velocity * (n * h) + g * (h * h * n * (n + 1) / 2)));
        EXPECT_TRUE(close(windy.points[i], from + terminal * (n * h) +
                                               (velocity - terminal) * (h * k * (1 - std::pow(k, n)) / (1 - k))));
    }
    EXPECT_TRUE(close(must(fly({}, from, velocity, {.fuse = 0.11})).end(), (plain.points[5] + plain.points[6]) / 2.0));
}

TEST(Flight, ABounceFollowsTheRule) {
    const Flight flight = must(
        fly(world_of(ground), {0, 1.05, 0}, {10, -4, 0}, {.gravity = Vec3(0), .step = 0.1, .points = 6, .bounces = 1}));
    ASSERT_EQ(flight.contacts.size(), 1U);
    EXPECT_NEAR(flight.contacts[0].time, 0.25, 1e-12);
    EXPECT_TRUE(close(flight.contacts[0].point, {2.5, 0, 0}));
    // 0.4 * 4 up, and 10 - 0.6 * (4 + 1.6) along.
    EXPECT_TRUE(close(flight.end(), Vec3(2.5, 0.05, 0) + Vec3(6.64, 1.6, 0) * 0.25));
}

TEST(Flight, ItSlidesToRestAndStaysOnAGentleSlope) {
    const Flight flight =
        must(fly(world_of(ground), {0, 0.05, 0}, {3, 0, 0}, {.step = 0.001, .points = 5000, .bounces = 1}));
    EXPECT_EQ(flight.ending, Ending::rest);
    EXPECT_EQ(flight.contacts.size(), 1U);
    EXPECT_NEAR(flight.end().x, 9 / (2 * 0.6 * 9.81), 0.005);
    for (const double slope : {0.5, 0.7}) {
        const Affine tilt{mat3_cast(glm::angleAxis(std::atan(slope), Vec3(0, 0, 1)))};
        EXPECT_EQ(must(fly(world_of(ground, tilt), tilt({0, 0.05, 0}), Vec3(0), {.bounces = 1})).ending,
                  slope < 0.6 ? Ending::rest : Ending::out_of_points);
    }
}

TEST(Flight, TouchingAtTheStartBlocksOnlyTheWayIn) {
    for (const Transform& place : placements()) {
        if (place.scale.x != 1) continue;
        for (const Shape& floor : {Shape(MeshShape(floor_mesh())), Shape(Box{{2, -1, 2}, {2, 1, 2}}),
                                   Shape(must(Hull::around(floor_mesh().vertices)))}) {
            const auto thrown = [&](const Vec3& velocity, double height) {
                return must(fly(world_of(floor, place.affine()), place.affine()({1, height, 2}),
                                place.rotation * velocity, {.gravity = Vec3(0), .radius = 0.5}));
            };
            for (const double height : {0.5, 0.4}) {
                const Contact contact = thrown({0, -1, 0}, height).contacts.at(0);
                EXPECT_NEAR(contact.time, 0, 1e-8);
                EXPECT_TRUE(close(contact.normal, place.rotation * Vec3(0, 1, 0), 1e-7));
                EXPECT_TRUE(thrown({0, 1, 0}, height).contacts.empty());
            }
            EXPECT_TRUE(thrown({1, 0, 0}, 0.5).contacts.empty());
        }
    }
    EXPECT_TRUE(close(must(fly(world_of(ground), {0, 3, 0}, Vec3(0))).end(), {0, 0.05, 0}));
}

TEST(Flight, NoGrenadeLeavesAClosedRoomOrGainsEnergy) {
    Random random(1);
    std::size_t bounces = 0;
    for (int room = 0; room < 100; ++room) {
        // A needle-sharp tetrahedron, walled with single triangles or with thin boxes.
        const Vec3 center = room % 5 == 0 ? Vec3(4e5, 0, -9e5) : Vec3(0);
        const Mat3 stretch = mat3_cast(random.rotation()) *
                             scaling({random.uniform(1, 12), random.uniform(0.6, 2), random.uniform(0.6, 2)});
        Mesh cell;
        cell.append({{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}},
                    {stretch, center});
        std::vector<Instance> walls{{make_collider({MeshShape(cell)})}};
        if (room % 2 == 0) walls.clear();
        for (std::size_t i = 0; room % 2 == 0 && i < 4; ++i) {
            const Vec3 normal = normalize(area_normal(cell.corners(i)));
            walls.push_back(
                {make_collider({Box{cell.corners(i)[0] + normal * 1e-3, {40, 40, 1e-3}, basis_around(normal)}})});
        }
        const World world(walls);
        for (int i = 0; i < 100; ++i) {
            const ThrowOptions options{.points = 25,
                                       .stride = i % 4 == 0 ? 3 : 1,
                                       .radius = i % 10 == 0 ? 0 : random.uniform(0.001, 0.2),
                                       .bounces = 60,
                                       .restitution = i % 7 == 0 ? 1 : random.uniform(),
                                       .friction = i % 3 == 0 ? 0 : random.uniform()};
            const Flight flight =
                must(fly(world, center, random.direction() * std::pow(10, random.uniform(-1, 3)), options));
            for (const Vec3& point : options.stride == 1 ? flight.points : std::vector{flight.end()}) {
                for (std::size_t face = 0; face < 4; ++face)
                    ASSERT_LT(dot(point - cell.corners(face)[0], normalize(area_normal(cell.corners(face)))),
                              1e-6 - options.radius)
                        << room << ", " << i;
            }
            for (const Contact& contact : flight.contacts)
                ASSERT_LE(length(contact.velocity_after), length(contact.velocity_before) * (1 + 1e-7));
            bounces += flight.contacts.size();
        }
    }
    EXPECT_GT(bounces, 50'000U);
}

TEST(Flight, BadNumbersAreNamed) {
    EXPECT_TRUE(fails_with(fly({}, Vec3(0), Vec3(std::nan(""))), "finite"));
    EXPECT_TRUE(fails_with(fly({}, Vec3(0), Vec3(0), {.step = 0}), "step must be above 0"));
    EXPECT_TRUE(fails_with(fly({}, Vec3(0), Vec3(0), {.points = 2'000'000'000}), "number of points"));
    EXPECT_TRUE(fails_with(fly({}, Vec3(0), Vec3(0), {.restitution = 1.5}), "restitution"));
}

TEST(Aim, BothArcsPassExactlyThroughTheTarget) {
    Random random(2);
    for (int i = 0; i < 60; ++i) {
        const Vec3 to = i == 0 ? Vec3(0, 5, 0) : random.in_ball(i == 1 ? 0.1 : 15);
        const ThrowOptions options{.drag = i % 2 * 0.3, .wind = random.in_ball(3)};
        const Vec3 carried = random.in_ball(i % 3);
        const Aim found = must(aim({}, Vec3(0), to, 25, options, carried));
        ASSERT_EQ(found.solutions.size(), 2U);
        EXPECT_LT(found.solutions[0].time, found.solutions[1].time);
        for (const AimSolution& solution : found.solutions) {
            EXPECT_NEAR(distance(solution.velocity, carried), 25, 1e-9);
            EXPECT_TRUE(close(must(fly({}, Vec3(0), solution.velocity, options)).at(solution.time), to, 1e-8));
        }
        EXPECT_TRUE(must(aim({}, Vec3(0), to, found.min_speed * 0.9999, options, carried)).solutions.empty());
        EXPECT_FALSE(must(aim({}, Vec3(0), to, found.min_speed * 1.0001, options, carried)).solutions.empty());
    }
}

TEST(Aim, AWallBlocksTheLowArc) {
    const World world(std::vector<Instance>{{make_collider({ground})}, {make_collider({Box{{5, 1, 0}, {0.1, 2, 5}}})}});
    const Aim found = must(aim(world, {0, 1, 0}, {10, 0, 0}, 14));
    EXPECT_EQ(found.solutions.at(0).blocked_by, 1U);
    EXPECT_TRUE(found.solutions.at(1).clear());
}

TEST(Spread, FollowsTheRayleighDistribution) {
    const ThrowSetup setup{Vec3(0), {0, 0, 1}, 100, {}, {.gravity = Vec3(0), .fuse = 1}};
    const std::vector<Vec3> ends = must(spread({}, setup, {4000, 1, 0}));
    EXPECT_NEAR(share_within(ends, {{0, 0, 100}, 100 * glm::radians(1.0)}), 1 - std::exp(-0.5), 0.025);
}

TEST(Blast, CoverProtects) {
    const ColliderPtr ball = make_collider({Sphere{Vec3(0), 0.3}});
    const World world(std::vector<Instance>{{make_collider({Box{{1, 0, 0}, {0.1, 9, 9}}})},
                                            {ball, {Mat3(1), {2, 0, 0}}},
                                            {ball, {Mat3(1), {-2, 0, 0}}},
                                            {ball, {Mat3(1), {0, 5, 0}}}});
    const std::vector<Hit> seen = in_blast(world, {Vec3(0), 3}, all_layers);
    ASSERT_EQ(seen.size(), 2U);
    EXPECT_EQ(seen[1].object, 2U);
}

TEST(Ribbon, HasItsCountsUvsAndWindingAndNeverTwists) {
    for (const Vec3& velocity : {Vec3(5, 6, 1), Vec3(0, 9, 0)}) {
        for (const std::optional<Vec3>& eye : {std::optional<Vec3>(), std::optional(Vec3(2, 3, 20))}) {
            const Flight flight = must(fly(world_of(ground), {0, 1, 0}, velocity, {.bounces = 3, .friction = 0.1}));
            const Ribbon ribbon = make_ribbon(flight.points, {.width = 0.2, .eye = eye});
            const std::vector<Vec3>& v = ribbon.mesh.vertices;
            ASSERT_EQ(v.size(), 2 * flight.points.size());
            ASSERT_EQ(ribbon.mesh.triangles.size(), 2 * (flight.points.size() - 1));
            EXPECT_TRUE(close((v[v.size() - 2] + v.back()) / 2.0, flight.contacts.back().center));
            EXPECT_EQ(ribbon.uvs.front(), Vec2(0));
            EXPECT_EQ(ribbon.uvs.back(), Vec2(1));
            for (std::size_t i = 2; i < v.size(); i += 2) {
                ASSERT_NEAR(distance(v[i], v[i + 1]), 0.2, 1e-12);
                ASSERT_GT(dot(v[i + 1] - v[i], v[i - 1] - v[i - 2]), 0);
                ASSERT_NEAR((ribbon.uvs[i].y - ribbon.uvs[i - 2].y) * ribbon.length,
                            distance(flight.points[i / 2], flight.points[i / 2 - 1]), 1e-9);
                ASSERT_TRUE(
                    eye || velocity.x == 0 ||
                    (area_normal(ribbon.mesh.corners(i - 2)).y > 0 && area_normal(ribbon.mesh.corners(i - 1)).y > 0));
            }
        }
    }
}

TEST(Flight, JammedInASlotItCastsLittle) {
    const ColliderPtr wall = make_collider({Box{Vec3(0), {0.5, 5e4, 5e4}}});
    const World slot(std::vector<Instance>{{wall, {Mat3(1), {-0.54, 0, 0}}}, {wall, {Mat3(1), {0.54, 0, 0}}}});
    const Flight flight = must(fly(slot, Vec3(0), Vec3(1), {.points = 50, .bounces = 1'000'000}));
    EXPECT_TRUE(close(flight.end(), Vec3(0)));
    EXPECT_LT(flight.sweeps.size(), 50U * 40);
}

}  // namespace
}  // namespace hitlab::test
