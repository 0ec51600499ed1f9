#include "core/trajectory/aim.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// A wall in the plane z = 0, with a hole of 1.4 by 1 about the origin.
std::vector<Shape> wall_with_a_window(double thickness) {
    const double z = thickness / 2;
    return {Box{{-2.7, 0, 0}, {2, 4, z}}, Box{{2.7, 0, 0}, {2, 4, z}}, Box{{0, 2.25, 0}, {0.7, 1.75, z}},
            Box{{0, -2.25, 0}, {0.7, 1.75, z}}};
}

World world_with(std::vector<Shape> parts, const Affine& transform = {}) {
    return World(std::vector<Instance>{{make_collider(std::move(parts)), transform}});
}

Ray sight_at(const Vec3& eye, const Vec3& point) {
    return {eye, point - eye};
}

TEST(Opening, AWindowIsFoundFromAnywhereAtAnySize) {
    Random random(3);
    for (const Transform& place : placements()) {
        for (const double thickness : {0.0, 0.3}) {
            const Affine to_world = place.affine();
            const World world = world_with(wall_with_a_window(thickness), to_world);
            const double unit = place.scale.x;
            for (int i = 0; i < 4; ++i) {
                const Vec3 point = random.in_box({{-0.5, -0.3, 0}, {0.5, 0.3, 0}});
                const Vec3 eye = random.in_box({{-4, -3, 5}, {4, 3, 9}}) * (i % 2 == 0 ? 1.0 : -1.0);
                const Opening found = must(i == 0 ? opening_at(world, to_world(point))
                                                  : opening_along(world, sight_at(to_world(eye), to_world(point))));
                // The rim is traced to a thousandth of the distance from the eye.
                EXPECT_TRUE(close(found.center, place.position, 0.01 * unit));
                EXPECT_NEAR(found.width / unit, 1, 0.01);
                EXPECT_NEAR(found.depth / unit, thickness, 0.01);
                EXPECT_NEAR(found.area / square(unit), 1.4, 0.02);
            }
        }
    }
}

TEST(Opening, AHoopIsOne) {
    std::vector<Shape> links;
    const auto at = [](int i) { return Vec3(std::cos(pi * i / 16), std::sin(pi * i / 16), 0); };
    for (int i = 0; i < 32; ++i) links.emplace_back(Capsule{at(i), at(i + 1), 0.12});
    const Opening found = must(opening_along(world_with(links), sight_at({2, 1, 6}, {0.2, -0.1, 0})));
    EXPECT_TRUE(close(found.center, Vec3(0), 0.05));
    EXPECT_NEAR(found.width, 2 * (std::cos(pi / 32) - 0.12), 0.05);
}

TEST(Opening, AWallANicheANotchAndARoomAreNone) {
    const std::vector<Shape> wall = wall_with_a_window(0.3);
    const Ray sight = sight_at({1, 1, 6}, Vec3(0));
    EXPECT_FALSE(opening_along(world_with(wall), sight_at({1, 1, 6}, {0.9, 0, 0})));
    EXPECT_FALSE(opening_along(world_with(wall), sight, {.min_width = 1.1}));
    EXPECT_FALSE(opening_at(world_with(wall), {0, 0, 2}));
    EXPECT_FALSE(opening_along(world_with({wall.begin(), wall.end() - 1}), sight));
    std::vector<Shape> niche = wall;
    niche.emplace_back(Box{{0, 0, -0.2}, {2, 2, 0.05}});
    EXPECT_FALSE(opening_along(world_with(niche), sight));
    // In a corridor, a pillar's face suggests a plane that is closed all round.
    std::vector<Shape> corridor = wall_with_a_window(40);
    corridor.emplace_back(Box{Vec3(0.6, 0, 0), {0.05, 0.5, 0.05}});
    EXPECT_FALSE(opening_along(world_with(corridor), sight_at({0, 0, 3}, Vec3(0))));
}

TEST(Opening, GettingThroughMeansComingOutAndStayingOut) {
    std::vector<Shape> parts = wall_with_a_window(0.3);
    parts.emplace_back(Box{{0, 0, -4}, {9, 9, 0.1}});
    const World world = world_with(parts);
    const Opening window = must(opening_at(world, Vec3(0)));
    const auto thrown = [&](const Vec3& from, const Vec3& velocity, double fuse) {
        return passage(must(fly(world, from, velocity,
                                {.gravity = Vec3(0), .bounces = 5, .restitution = 1, .friction = 0, .fuse = fuse})),
                       window);
    };
    EXPECT_EQ(thrown({0, 0, 2}, {0, 0, -1}, 3), Passage::clean);
    EXPECT_EQ(thrown({0, 0, -2}, {0, 0, 1}, 3), Passage::clean);
    EXPECT_EQ(thrown({0, 0, 2}, {0.325, 0, -1}, 3), Passage::touched);
    EXPECT_EQ(thrown({0, 0, 2}, {0, 0, -1}, 2.1), Passage::none) << "it is still in the wall";
    EXPECT_EQ(thrown({0, 0, 2}, {0, 0, -2}, 6), Passage::none) << "it has bounced back out";
    EXPECT_EQ(thrown({6, 0, 2}, {0, 0, -1}, 3), Passage::none) << "it went round the wall";
}

TEST(Spread, AsManyGetThroughAsTheNormalDistributionSays) {
    const ThrowSetup setup{{0, 0, 20}, {0, 0, -1}, 40, Vec3(0), {.gravity = Vec3(0), .points = 40, .radius = 0.1}};
    const Spread thrown = must(throw_many(world_with(wall_with_a_window(0)), setup, {.count = 4000, .degrees = 1.5}));
    const double deviation = 20 * glm::radians(1.5) * std::sqrt(2.0);
    const double share = std::erf(0.6 / deviation) * std::erf(0.4 / deviation);
    EXPECT_NEAR(static_cast<double>(thrown.untouched()) / 4000, share, 3 * std::sqrt(share * (1 - share) / 4000));
    EXPECT_FALSE(must(throw_many(world_of(unit_cube), setup, {.count = 1})).opening);
}

TEST(Launcher, ItStandsOnTheGroundAndReachesTheModel) {
    for (const double size : {0.05, 1.0, 200.0}) {
        const Vec3 focus(0, 7 * size, 0);
        const World world =
            with_ground(world_of(Box{focus, Vec3(size / 2)}), 1, {focus - size / 2, focus + size / 2}, default_layers);
        const Vec3 eye = focus + Vec3(0, 1.5, 3) * size;
        const std::array sights{Ray{eye, {0, 1, 0}}, Ray{eye, normalize(Vec3(-1.5, -2, -2))}};
        const ThrowSetup setup = default_throw(world, sights, focus, 3 * size);
        EXPECT_TRUE(close(must(foot_of(world, setup.from)).point, Vec3(-1.5, 6.5, 1) * size, 1e-9 * size));
        const Flight flight = must(fly(world, setup.from, setup.velocity(), setup.options));
        EXPECT_EQ(flight.contacts.at(0).object, 0U);
        const Vec3 aside = setup.from + Vec3(-size, 0, 0);
        EXPECT_TRUE(close(must(slid_launcher(world, setup.from, sight_at(eye, aside))), aside, 1e-9 * size));
    }
}

}  // namespace
}  // namespace hitlab::test
