#include "core/walk/walker.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

using Stopped = Obstacle::Kind;

void expect_stop(const Route& route, Stopped kind, double excess, double tolerance = 1e-3) {
    ASSERT_FALSE(route.reached());
    EXPECT_EQ(route.obstacle->kind, kind);
    EXPECT_NEAR(route.obstacle->excess, excess, tolerance);
}

TEST(Walk, OnOpenGroundThePathIsStraight) {
    for_each_build([](Blocks level) {
        level.add_floor();
        const Route route = level.route({-3, 1, -2}, {3, 0.2, 2.5});
        ASSERT_TRUE(route.reached());
        ASSERT_EQ(route.path.size(), 2U);
        EXPECT_TRUE(close(route.path[0], {-3, 0, -2}, 1e-4));
        EXPECT_TRUE(close(route.path[1], {3, 0, 2.5}, 1e-3));
    });
}

TEST(Walk, FindsEveryDoorThatItFitsHoweverThatLiesToTheGrid) {
    Random random(1);
    for (int i = 0; i < 70; ++i) {
        Blocks level(static_cast<Make>(i % 3), i < 6 ? 0 : random.uniform(0, 2 * pi));
        level.add_floor();
        level.add_walls();
        const double left = random.uniform(-2, 2), thickness = random.uniform(0.02, 2);
        const double width = i % 2 == 0 ? 0.605 : random.uniform(0.35, 0.595);
        const ObjectId jamb = level.add_door(left, width, thickness);
        SCOPED_TRACE(fmt::format("case {}, {} wide", i, width));
        const Vec3 from(random.uniform(-3, 3), 0, 2), to(random.uniform(-3, 3), 0, -3);
        const Route route = level.route(from, to);
        EXPECT_EQ(route.reached(), width > 0.6);
        if (width > 0.6 || route.reached()) continue;
        expect_stop(route, Stopped::too_wide, 0.6 - width);
        EXPECT_TRUE(route.obstacle->object == jamb || route.obstacle->object == jamb + 1);
    }
}

TEST(Walk, ThePathAroundAWallIsNearlyTheShortest) {
    for_each_build([](Blocks level) {
        level.add_floor();
        level.add({-4.5, 0, -0.001}, {2, 3, 0.001});
        // The shortest path is two tangents to a circle of the player's radius around the wall's end, plus the arc.
        const double tangent = std::sqrt(8 - 0.09), arc = 0.3 * (1.5 * pi - 2 * std::atan2(tangent, 0.3));
        const Route route = level.route({0, 0, 2}, {0, 0, -2});
        EXPECT_GT(route.length(), 2 * tangent + arc - 0.01);
        EXPECT_LT(route.length(), 1.08 * (2 * tangent + arc));
    });
}

TEST(Walk, ClimbsAStepButNoHigher) {
    for_each_build([](const Blocks& empty) {
        for (const double height : {0.05, 0.3, 0.349, 0.351, 0.5, 1.2}) {
            SCOPED_TRACE(height);
            Blocks level = empty;
            level.add_floor();
            level.add({-4, 0, -4}, {4, height, 0});
            const Route up = level.route({0, 0, 2}, {1, height, -2});
            if (height > 0.35) expect_stop(up, Stopped::too_high, height - 0.35);
            EXPECT_EQ(up.reached(), height < 0.35);
            EXPECT_TRUE(level.route({1, height, -2}, {0, 0, 2}).reached());
        }
    });
}

TEST(Walk, ClimbsStairsButNotAWallWithThinLedges) {
    for_each_build([](const Blocks& empty) {
        for (const double tread : {0.25, 0.03}) {
            Blocks level = empty;
            level.add_floor();
            for (int i = 0; i < 8; ++i) level.add({-4, 0.2 * i, -4}, {4, 0.2 * i + 0.2, -tread * i});
            EXPECT_EQ(level.route({0, 0, 2}, {0, 1.6, -3}).reached(), tread > 0.1);
        }
    });
}

TEST(Walk, ClimbsARampButNoSteeper) {
    for_each_build([](const Blocks& empty) {
        for (const double degrees : {20.0, 45.0, 46.0, 60.0}) {
            SCOPED_TRACE(degrees);
            Blocks level = empty;
            level.add_floor();
            level.add_walls();
            level.add_ramp(degrees, 2.5);
            const Vec3 top = Vec3(0, std::sin(glm::radians(degrees)), -std::cos(glm::radians(degrees))) * 2.2;
            const Route route = level.route({0, 0, 2}, top);
            if (degrees > 45) expect_stop(route, Stopped::too_steep, degrees - 45, 0.02);
            EXPECT_EQ(route.reached(), degrees <= 45);
            EXPECT_TRUE(level.route({0, 0, 2}, top, {.slope = 61}).reached());
        }
    });
}

TEST(Walk, PassesUnderALintelOnlyIfItIsShortEnough) {
    for_each_build([](const Blocks& empty) {
        // The last case has a sill, where lifting by a full step would hit the lintel.
        for (const auto& [sill, lintel] : {std::pair(0.0, 1.81), {0.0, 1.7}, {0.15, 1.97}}) {
            Blocks level = empty;
            level.add_floor();
            level.add_walls();
            level.add({-4, lintel, -0.3}, {4, 3, 0});
            level.add({-4, -0.1, -0.3}, {4, sill, 0});
            const Route route = level.route({0, 0, 2}, {0, 0, -2});
            if (lintel < 1.8) expect_stop(route, Stopped::too_tall, 1.8 - lintel);
            EXPECT_EQ(route.reached(), lintel > 1.8);
        }
    });
}

TEST(Walk, CrossesAGapOnlyIfItDoesNotFitThroughIt) {
    for_each_build([](const Blocks& empty) {
        for (const double gap : {0.2, 0.55, 0.7}) {
            Blocks level = empty;
            level.add({-2, -1, 0}, {2, 0, 3});
            level.add({-2, -1, -3}, {2, 0, -gap});
            const Route route = level.route({0, 0, 2}, {0, 0, -2});
            if (gap > 0.6) expect_stop(route, Stopped::brink, 0);
            EXPECT_EQ(route.reached(), gap < 0.6);
        }
    });
}

TEST(Walk, TheInnerEdgesOfAFlatMeshDoNotCatchIt) {
    const Affine turn = Transform{{3e5, 20, -1e5}, angleAxis(0.7, upward)}.affine();
    Mesh mesh = grid_mesh({-20, 0, -20}, {0, 0, 40}, {40, 0, 0}, 200);
    mesh.append(grid_mesh({-20, 0, -1}, {40, 0, 0}, {0, 4, 0}, 100));
    const World world = world_of(MeshShape(mesh), turn);
    const CharacterController controller(world, {});
    CharacterPose stance = must(controller.drop_at(turn({-15, 0, -0.7}), Blocks::name_of));
    // The player pushes into the wall throughout, and loses none of its speed along it.
    for (int i = 0; i < 1000; ++i) stance = controller.walk(stance, turn.linear * Vec3(0.03, 0, -0.02)).end;
    EXPECT_TRUE(close(turn.inverse()(stance.feet), {15, 0, -0.7}, 1e-4));
}

TEST(Walk, ABadStartOrPlayerIsRefusedWithItsCause) {
    for_each_build([](Blocks level) {
        level.add_floor();
        level.add({-1, -0.2, -1}, {1, 3, 1});
        const World world = level.colliders();
        const auto drop = [&](const Vec3& at) {
            return CharacterController(world, {}).drop_at(level.place(at), Blocks::name_of);
        };
        EXPECT_TRUE(fails_with(drop({0, 0, 0}), "inside \"block 1\""));
        EXPECT_TRUE(fails_with(drop({0.95, 0, 0}), "inside \"block 1\""));
        EXPECT_TRUE(fails_with(drop({6, 0, 0}), "nothing below"));
        EXPECT_TRUE(fails_with(drop({3, -4, 0}), "nothing below"));
        EXPECT_TRUE(close(level.back(must(drop({1.2, -0.05, 0})).feet), {1.3, 0, 0}, 1e-4));
    });
    EXPECT_TRUE(fails_with(PlayerCapsule{.radius = 0}.check(), "radius must be from"));
    EXPECT_TRUE(fails_with(PlayerCapsule{.height = 0.5}.check(), "at least twice its radius"));
    EXPECT_TRUE(fails_with(PlayerCapsule{.step = -1}.check(), "step"));
    EXPECT_TRUE(fails_with(PlayerCapsule{.slope = 90}.check(), "slope"));
}

TEST(CharacterMotor, JumpsToItsHeightAtAnyRate) {
    Blocks level;
    level.add_floor();
    const World world = level.colliders();
    const CharacterController controller(world, {.jump = 1});
    for (const double seconds : {1.0 / 30, 1.0 / 240}) {
        CharacterMotor motor{must(controller.drop_at(Vec3(0), Blocks::name_of))};
        double highest = 0;
        for (double time = 0; time < 1; time += seconds) {
            motor.advance(controller, Vec3(0), time == 0, seconds);
            highest = std::max(highest, motor.stance.feet.y);
        }
        EXPECT_NEAR(highest, 1, 0.005);
        EXPECT_TRUE(motor.stance.is_grounded());
    }
}

/// A closed convex room, so that containment has a closed form. It is a thin triangle seen from above, with leaning
/// walls, a tilted floor, and a ceiling that comes down to meet the floor.
struct SharpRoom {
    SharpRoom(Random& random, Make make, const Vec3& offset) : center(offset) {
        const double tip = glm::radians(random.uniform(4, 60)), turn = random.uniform(0, 2 * pi);
        for (const double angle : {pi / 2 + tip / 2, -pi / 2 - tip / 2, 0.0})
            planes.emplace_back(
                normalize(Vec3(std::cos(angle + turn), random.uniform(-0.25, 0.25), std::sin(angle + turn))), 1.2);
        planes.emplace_back(normalize(-upward + random.in_ball(0.5)), 1.3);
        planes.emplace_back(normalize(upward + random.in_ball(0.6)), 1.5);
        std::vector<Instance> instances;
        for (const auto& [out, away] : planes) {
            const Mat3 axes = basis_around(out);
            const Box slab{out * (away + 0.005), {100, 100, 0.005}, axes};
            const Shape shape = make == Make::boxes   ? Shape(slab)
                                : make == Make::hulls ? Shape(must(Hull::around(box_mesh(slab).vertices)))
                                                      : MeshShape(grid_mesh(out * away - (axes[0] + axes[1]) * 100.0,
                                                                            axes[1] * 200.0, axes[0] * 200.0, 60));
            instances.push_back({make_collider({shape}), {Mat3(1), offset}});
        }
        world = World(instances);
    }

    /// Returns the minimum distance between the capsule and any plane.
    [[nodiscard]] double clearance(const PlayerCapsule& player, const Vec3& feet) const {
        double min_clearance = infinity;
        for (const auto& [out, away] : planes)
            min_clearance =
                std::min(min_clearance, away - dot(player.center(feet) - center, out) - player.shape().reach(out));
        return min_clearance;
    }

    Vec3 center;
    std::vector<std::pair<Vec3, double>> planes;
    World world;
};

TEST(CharacterMotor, AMillionRandomMovesInSharpRoomsLetNoneOutAndLeaveNoneStuck) {
#ifdef __SANITIZE_ADDRESS__
    constexpr int rooms = 6, bursts = 20, moves_a_burst = 100;  // The million would take minutes there.
#else
    constexpr int rooms = 50, bursts = 200, moves_a_burst = 100;
#endif
    const PlayerCapsule player{.jump = 1, .speed = 4};
    std::size_t stopped = 0;
    for (int seed = 0; seed < rooms && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const SharpRoom room(random, static_cast<Make>(seed % 3), seed % 2 == 0 ? Vec3(0) : Vec3(7e5, -2e5, 7e5));
        const CharacterController controller(room.world, player);
        const CharacterPose home = controller.fall(room.center - upward * 0.85);
        ASSERT_GT(room.clearance(player, home.feet), 0);
        CharacterMotor motor{home};
        for (int burst = 0; burst < bursts; ++burst) {
            Vec3 heading(0);
            for (int move = 0; move < moves_a_burst; ++move) {
                if (move == 0 || random.uniform() < 0.03) heading = normalize(horizontal_part(random.direction()));
                motor.advance(controller, heading, random.uniform() < 0.03, std::pow(10, random.uniform(-3, -0.8)));
                ASSERT_GT(room.clearance(player, motor.stance.feet), -1e-8);
                stopped += static_cast<std::size_t>(!motor.blocking_contacts.empty());
            }
            // The player must be able to walk home from wherever it ended.
            const MoveResult back = controller.travel(controller.fall(motor.stance.feet), home.feet);
            ASSERT_LT(distance(back.end.feet, home.feet), 0.02) << "in burst " << burst;
        }
    }
    EXPECT_GT(stopped, rooms * bursts * moves_a_burst / 10U);
}

}  // namespace
}  // namespace hitlab::test
