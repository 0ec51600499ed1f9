#include "core/ops/level/throw_map.hpp"
#include "core/trajectory/aim.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

/// Two rooms without a roof, and a wall between them that no throw at 6 m/s gets over.
Blocks two_rooms(double door) {
    Blocks level;
    level.add_floor();
    level.add_walls();
    level.add({-4, 0, -0.3}, {2, 9, 0});
    level.add({2 + door, 0, -0.3}, {4, 9, 0});
    return level;
}

void expect_replayed(const World& world, const Landings& landings, const Sphere& goal) {
    ASSERT_FALSE(landings.found.empty());
    EXPECT_TRUE(std::ranges::is_sorted(landings.found, std::greater(), &Landing::share));
    for (const Landing& landing : landings.found) {
        const ThrowSetup& setup = landing.setup;
        EXPECT_EQ(must(fly(world, setup.from, setup.velocity(), setup.options)).end(), landing.flight.end());
        EXPECT_LE(distance(landing.flight.end(), goal.center), goal.radius);
    }
    EXPECT_NEAR(landings.found[0].share, share_within(must(spread(world, landings.found[0].setup, {})), goal), 0.08);
}

TEST(Landing, OnLevelGroundItFindsTheMostForgivingThrow) {
    const World world = with_ground({}, 0, {}, 1);
    for (const ThrowPhysics physics : {ThrowPhysics::simple, ThrowPhysics::godot}) {
        const Sphere goal{{0, 0, -9}, 0.6};
        ThrowSetup setup{.options = ThrowOptions{.bounces = 8, .fuse = 2}.under(physics), .goal = goal};
        const Landings landings = must(land_at(world, setup, {}, Blocks::name_of));
        expect_replayed(world, landings, goal);
        for (int pitch = -80; pitch < 90; ++pitch) {
            setup.direction = {0, std::tan(glm::radians(static_cast<double>(pitch))), -1};
            if (distance(must(fly(world, setup.from, setup.velocity(), setup.options)).end(), goal.center) <
                goal.radius) {
                EXPECT_LT(try_landing(world, setup, {}).share, landings.found.at(0).share + 0.1) << pitch;
            }
        }
    }
}

TEST(Landing, AMissSaysHowNearItGetsAndWhy) {
    const auto cause = [](const World& world, const Vec3& point, double fuse = infinity) {
        const ThrowSetup setup{
            .from = {0, 1.5, 2}, .speed = 6, .options = {.bounces = 8, .fuse = fuse}, .goal = {{point, 0.5}}};
        const Landings landings = must(land_at(world, setup, {}, Blocks::name_of));
        EXPECT_TRUE(landings.found.empty());
        EXPECT_EQ(must(landings.nearest).miss, distance(must(landings.nearest).flight.end(), point));
        return describe_miss(landings, Blocks::name_of);
    };
    const World closed = two_rooms(0).colliders(), open = with_ground({}, 0, {}, 1);
    EXPECT_TRUE(cause(closed, {0, 0, -2}).starts_with("The nearest throw ends 2.05"));
    EXPECT_TRUE(cause(closed, {0, 0, -2}).ends_with("block 5 is in the way"));
    EXPECT_TRUE(cause(open, {0, 0, -90}).ends_with("An arc straight there needs 29.9 m/s"));
    EXPECT_TRUE(cause(open, {0, 0, -2}, 0.2).ends_with("The fuse runs out before it gets there"));
    EXPECT_TRUE(cause(open, {0, 2, 0}).ends_with("nothing to lie on"));
}

TEST(Landing, AStartInsideAWallIsAnError) {
    for_each_build([](Blocks level) {
        level.add_floor();
        level.add({-1, 0, -1}, {1, 3, 1});
        const ThrowSetup setup{.from = level.place(Vec3(0, 1.5, 0)), .goal = {{level.place(Vec3(3, 0, 3)), 1}}};
        const Result<Landings> landings = land_at(level.colliders(), setup, {}, Blocks::name_of);
        ASSERT_FALSE(landings);
        EXPECT_TRUE(landings.error().message.ends_with("inside \"block 1\""));
    });
}

TEST(Landing, FromAnywhereFindsTheDoorAndKeepsOutOfTheBlast) {
    const World world = two_rooms(1.5).colliders();
    const CharacterController controller(world, {.radius = 0.5});
    const StandingRoom room =
        must(StandingRoom::from(controller, must(controller.drop_at({0, 0, 2}, Blocks::name_of)), Reach::everywhere));
    const Sphere goal{{2.75, 0, -3}, 1};
    const ThrowSetup setup{.speed = 6, .options = {.bounces = 8}, .goal = goal};
    int previews = 0;
    const ops::ThrowMap map = must(ops::land_from_anywhere(world, room, setup, {}, Blocks::name_of, nullptr,
                                                           [&](const ops::ThrowMap&) { ++previews; }));
    expect_replayed(world, map.landings, goal);
    EXPECT_GT(previews, 1);
    for (const Landing& landing : map.landings.found) {
        EXPECT_GT(distance(landing.setup.from, goal.center), setup.blast_radius);
        EXPECT_TRUE(room.spot_at(landing.setup.from - eyes_of(room.player(), Vec3(0))));
    }
    EXPECT_GT(map.shares[must(room.spot_at({2.75, 0, 1}))], 0.5);
    EXPECT_EQ(map.shares[must(room.spot_at({-3, 0, 1}))], 0);
}

}  // namespace
}  // namespace hitlab::test
