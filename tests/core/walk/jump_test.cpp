#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

constexpr PlayerCapsule jumping_player{.jump = 1};

TEST(Jump, ALedgeIsReachedUpToTheJumpsHeightAndTheRestIsNamed) {
    for_each_build([](const Blocks& empty) {
        for (const double height : {0.97, 1.25}) {
            Blocks level = empty;
            level.add_floor();
            const ObjectId ledge = level.add({-4, 0, -4}, {4, height, 0});
            const Route route = level.route({0, 0, 2}, {0, height, -2}, jumping_player);
            ASSERT_EQ(route.reached(), height < 1);
            EXPECT_EQ(route.jumps.size(), height < 1 ? 1U : 0U);
            if (route.reached()) continue;
            EXPECT_EQ(route.obstacle->kind, Obstacle::Kind::jump_too_low);
            EXPECT_EQ(route.obstacle->object, ledge);
            EXPECT_NEAR(route.obstacle->excess, 0.25, 0.01);
        }
    });
}

TEST(Jump, AGapIsCrossedAsFarAsTheParabolaGoes) {
    const double range = 5 * 2 * std::sqrt(2 / 9.81);
    for_each_build([&](const Blocks& empty) {
        const auto across = [&](double gap) {
            Blocks level = empty;
            level.add({-2, -0.5, 0}, {2, 0, 3});
            level.add({-2, -0.5, -gap - 3}, {2, 0, -gap});
            return level.route({0, 0, 2}, {0, 0, -gap - 2}, jumping_player);
        };
        EXPECT_TRUE(across(range).reached());
        const Obstacle obstacle = must(across(range + 1.5).obstacle);
        EXPECT_EQ(obstacle.kind, Obstacle::Kind::jump_too_short);
        // The round foot gains up to a radius at each edge, and a little time as it drops onto the far one.
        EXPECT_GT(obstacle.excess, 1.5 - 3 * 0.3);
        EXPECT_LT(obstacle.excess, 1.5);
    });
}

TEST(Jump, LeadsOutOfAPitAndOverALowWall) {
    for_each_build([](Blocks level) {
        level.add_floor();
        level.add_walls();
        level.add({-4, 0, -1}, {4, 0.8, 4});
        const std::vector<LevelFinding> trapped = level.findings({0, 0.8, 2});
        ASSERT_EQ(trapped.size(), 1U);
        EXPECT_EQ(std::pair(trapped[0].kind, trapped[0].severity), std::pair(FindingKind::trap, Severity::error));
        EXPECT_NEAR(trapped[0].size, 8 * 3, 4);
        EXPECT_NEAR(level.back(trapped[0].witness.way.path.back()).y, 0, 1e-3);
        EXPECT_EQ(described(level.findings({0, 0.8, 2}, jumping_player)), std::vector<std::string>());
    });
    Blocks yard;
    yard.add_floor();
    yard.add_walls(false);
    yard.add({-4, -0.5, -4.02}, {4, 0.8, -4});
    EXPECT_TRUE(yard.findings().empty());
    const std::vector<LevelFinding> over = yard.findings({0, 0, 2}, jumping_player);
    ASSERT_EQ(over.size(), 1U);
    EXPECT_EQ(over[0].kind, FindingKind::fall);
    EXPECT_EQ(over[0].witness.way.jumps.size() + over[0].witness.move.jumps.size(), 1U);
}

TEST(Player, CrouchesUnderWhatIsTooLow) {
    Blocks level;
    level.add_floor();
    level.add_walls();
    level.add({-5, 1.3, -1}, {5, 3, 0});
    const World world = level.colliders();
    const auto route = [&](double crouch) {
        const CharacterController controller(world, {.crouch = crouch});
        return must(find_route(controller, must(controller.drop_at({0, 0, 2}, Blocks::name_of)), {0, 0, -3}));
    };
    EXPECT_TRUE(route(1.25).reached());
    EXPECT_EQ(must(route(1.4).obstacle).kind, Obstacle::Kind::too_tall);
    EXPECT_NEAR(must(route(1.4).obstacle).excess, 0.1, 1e-3);
}

TEST(Player, NeitherARampsEdgeNorAFloorsCornerLetsItCheat) {
    for_each_build([](const Blocks& empty) {
        Blocks steep = empty, kerb = empty;
        steep.add({-6, -0.5, -4}, {6, 0, 4});
        steep.add_ramp(55, 4);
        EXPECT_FALSE(steep.route({0, 0, 2}, {0, 3, -2.1}).reached());
        kerb.add_floor();
        kerb.add({-4, 0, -4}, {4, 0.2, 0});
        EXPECT_FALSE(kerb.route({0, 0, 2}, {0, 0.2, -2}, {.step = 0}).reached());
    });
}

TEST(Player, WithoutCodeForStairsRidesOnlyWhatItsRoundFootDoes) {
    PlayerCapsule godot = PlayerCapsule::stock(StockPlayer::godot);
    godot.jump = 0;
    for (const double height : {0.14, 0.155}) {
        Blocks level;
        level.add_floor();
        level.add_walls();
        level.add({-4, 0, -4}, {4, height, 0});
        EXPECT_EQ(level.route({0, 0, 2}, {0, height, -2}, godot).reached(), height < 0.5 * (1 - std::sqrt(0.5)));
    }
}

}  // namespace
}  // namespace hitlab::test
