#include "core/walk/overlay.hpp"
#include "core/walk/region.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

/// Expects the level to have exactly one finding, of this kind and size and within `box`.
LevelFinding only_finding(const Blocks& level, FindingKind kind, double size, const Aabb& box,
                          double tolerance = 1e-4) {
    const std::vector<LevelFinding> findings = level.findings();
    EXPECT_EQ(findings.size(), 1U) << ::testing::PrintToString(described(findings));
    if (findings.empty()) return {};
    const Vec3 point = level.back(findings[0].point);
    EXPECT_EQ(findings[0].kind, kind);
    EXPECT_NEAR(findings[0].size, size, tolerance);
    EXPECT_TRUE(box.inflated(1e-3).overlaps({point, point})) << csv_vector(point);
    return findings[0];
}

void expect_no_findings(const Blocks& level) {
    EXPECT_EQ(described(level.findings()), std::vector<std::string>());
}

Blocks room_of(Blocks level) {
    level.add_floor();
    level.add_walls();
    return level;
}

TEST(LevelCheck, AFurnishedRoomHasNoFindings) {
    for_each_build([](Blocks level) {
        for (int x = -4; x < 4; x += 2) {
            for (int z = -4; z < 4; z += 2) level.add({x, -0.2, z}, {x + 2, 0, z + 2});
        }
        level.add_walls();
        level.add_door(-3, 1);
        // Add a table, a cupboard a little off the wall, two crates side by side, a rug and a low step.
        level.add({1, 0.7, 1}, {2.5, 0.8, 1.8});
        for (const Vec3& leg : {Vec3(1, 0, 1), Vec3(2.4, 0, 1), Vec3(1, 0, 1.7), Vec3(2.4, 0, 1.7)})
            level.add(leg, leg + Vec3(0.1, 0.7, 0.1));
        level.add({3.3, 0, -3}, {3.9, 2, -2});
        level.add({-1, 0, -3}, {-0.2, 0.8, -2.2});
        level.add({-0.1, 0, -3}, {0.7, 0.8, -2.2});
        level.add(block({-3, 0, 2}, {-1, 0.02, 3}), std::nullopt);
        level.add({-4, 0, -4}, {-2, 0.3, -2});
        expect_no_findings(level);
    });
}

TEST(LevelCheck, FindsACrackInAFloorHoweverThinOrWide) {
    for_each_build([](const Blocks& empty) {
        for (const double width : {0.0005, 0.02, 0.27, 0.58}) {
            SCOPED_TRACE(width);
            Blocks level = empty;
            const ObjectId left = level.add({-4, -0.5, -4}, {1, 0, 4});
            const ObjectId right = level.add({1 + width, -0.5, -4}, {4, 0, 4});
            level.add_walls();
            LevelFinding crack = only_finding(level, FindingKind::crack, width, {{1, -0.5, -4}, {1 + width, 0, 4}});
            std::ranges::sort(crack.objects);
            EXPECT_EQ(crack.objects, (std::vector{left, right}));
            EXPECT_EQ(crack.severity, width < 0.005 ? Severity::note : Severity::error);
            EXPECT_FALSE(raycast(level.colliders(), must(crack.witness.ray)));
        }
    });
}

TEST(LevelCheck, AGrooveIsNoCrackButASlitOverACellarIs) {
    for_each_build([](const Blocks& empty) {
        for (const double below : {-0.5, -0.6, -3.0}) {
            Blocks level = empty;
            level.add({-4, -0.5, -4}, {1, 0, 4});
            level.add({1.1, -0.5, -4}, {4, 0, 4});
            level.add({-4, below - 1, -4}, {4, below, 4});
            level.add_walls();
            EXPECT_EQ(level.findings().size(), below < -1 ? 1U : 0U)
                << ::testing::PrintToString(described(level.findings()));
        }
    });
}

TEST(LevelCheck, FindsOneCrackInAWallFromBothSides) {
    for_each_build([](const Blocks& empty) {
        for (const auto& [width, thickness] : {std::pair(0.001, 0.2), {0.08, 1.0}, {0.25, 0.05}}) {
            SCOPED_TRACE(width);
            Blocks level = room_of(empty);
            level.add({-2.8, 0, -thickness}, {1, 3, 0});
            level.add({1 + width, 0, -thickness}, {4, 3, 0});
            only_finding(level, FindingKind::crack, width, {{1, 0, -thickness}, {1 + width, 3, 0}});
        }
    });
}

TEST(LevelCheck, FindsCracksAlongAWallUnderItAndInACorner) {
    for_each_build([](Blocks open) {
        open.add_floor();
        open.add_walls(false);
        Blocks along = open, under = open, corner = open, beside = open;
        along.add({-4, -0.5, -4.5}, {4, 1.2, -4});
        along.add({-4, 1.25, -4.5}, {4, 3, -4});
        only_finding(along, FindingKind::crack, 0.05, {{-4, 1.2, -4.5}, {4, 1.25, -4}});
        under.add({-4, 0.04, -4}, {4, 3, -3.5});
        only_finding(under, FindingKind::crack, 0.04, {{-4, 0, -4}, {4, 0.04, -3.2}});
        corner.add({-4, -0.5, -4.5}, {3.9, 3, -4});
        only_finding(corner, FindingKind::crack, 0.1, {{3.9, -0.5, -4.5}, {4, 3, -3.5}});
        beside.add({-4, -0.5, -4.5}, {4, 3, -4.06});
        only_finding(beside, FindingKind::crack, 0.06, {{-4, -0.5, -4.06}, {4, 0.5, -4}});
    });
}

TEST(LevelCheck, FindsAnOpeningThatIsNarrowButNotANicheALowGapOrOneBesideADoor) {
    for_each_build([](const Blocks& empty) {
        for (const auto& [width, thickness] : {std::pair(0.33, 0.1), {0.5, 1.5}, {0.59, 0.3}}) {
            SCOPED_TRACE(width);
            Blocks level = room_of(empty);
            level.add({-2.8, 0, -thickness}, {1, 3, 0});
            level.add({1 + width, 0, -thickness}, {4, 3, 0});
            const Aabb opening{{1, 0, -thickness}, {1 + width, 0.1, 0}};
            EXPECT_FALSE(only_finding(level, FindingKind::narrow, width, opening, 1e-3).looks_passable);
            Blocks niche = level, low = level;
            niche.add({0, 0, -thickness - 0.2}, {3, 3, -thickness});
            expect_no_findings(niche);
            low.add({1, 1.2, -thickness}, {1 + width, 3, 0});
            for (const LevelFinding& vent : low.findings())
                EXPECT_EQ(std::pair(vent.kind, vent.severity), std::pair(FindingKind::crack, Severity::note));
            Blocks beside = room_of(empty);
            beside.add({-4, 0, -thickness}, {-0.5, 3, 0});
            beside.add({0.5, 0, -thickness}, {1, 3, 0});
            beside.add({1 + width, 0, -thickness}, {4, 3, 0});
            expect_no_findings(beside);
        }
        Blocks tight = room_of(empty);
        tight.add({-4, 0, -0.3}, {1, 3, 0});
        tight.add(block({1.7, 0, -0.3}, {4, 3, 0}), block({1.5, 0, -0.3}, {4, 3, 0}));
        EXPECT_TRUE(only_finding(tight, FindingKind::narrow, 0.5, {{1, 0, -0.3}, {1.5, 0.1, 0}}, 1e-3).looks_passable);
    });
}

TEST(LevelCheck, AnEdgeIsOneFallHoweverLongAndALedgeIsNone) {
    for_each_build([](const Blocks& empty) {
        Blocks platform = empty;
        platform.add_floor();
        only_finding(platform, FindingKind::fall, 32, {{-4, 0, -4}, {4, 0, 4}}, 0.8);
        Blocks open = platform;
        open.add_walls(false);
        only_finding(open, FindingKind::fall, 8, {{-4, 0, -4}, {4, 0, -4}}, 0.15);
        Blocks ledge = room_of(empty);
        ledge.add({-4, 0, 0}, {4, 1, 4});
        for (int i = 1; i <= 3; ++i) ledge.add({-4, 0, -0.4 * i}, {-2, 1 - 0.25 * i, 0});
        EXPECT_TRUE(ledge.findings({0, 1, 2}).empty());
    });
}

TEST(LevelCheck, FindsWhereCollidersAndModelsDiffer) {
    for_each_build([](const Blocks& empty) {
        Blocks ghost = room_of(empty), invisible = ghost, bloated = ghost, snug = ghost, snag = ghost;
        const ObjectId crate = ghost.add(block({-1, 0, -2}, {0, 1, -1}), std::nullopt);
        EXPECT_EQ(only_finding(ghost, FindingKind::ghost, 1, {{-1, 0.3, -2}, {0, 1, -1}}).objects, std::vector{crate});
        invisible.add(std::nullopt, block({-4, 0, -1.2}, {4, 3, -1}));
        only_finding(invisible, FindingKind::invisible, 1.3, {{-4, 0, -1}, {4, 3, -1}}, 0.5);
        bloated.add(block({-0.5, 0, -2}, {0.5, 2, -1}), block({-1, 0, -2.5}, {1, 2, -0.5}));
        only_finding(bloated, FindingKind::invisible, std::sqrt(0.5), {{-1, 0, -2.5}, {1, 2, -0.5}}, 0.1);
        EXPECT_EQ(bloated.findings({0, 0, 2}, {.step = 0}).size(), 1U)
            << ::testing::PrintToString(described(bloated.findings({0, 0, 2}, {.step = 0})));
        snug.add(block({-0.5, 0, -2}, {0.5, 2, -1}), block({-0.7, 0, -2.2}, {0.7, 2, -0.8}));
        snug.add(block({2, 0, -2}, {3, 0.6, -1}), block({2.1, 0, -1.9}, {2.9, 0.7, -1.1}));
        expect_no_findings(snug);
        snag.add(block({-4, 0, -4}, {4, 0.05, -1}), block({-4, 0, -4}, {4, 0.5, -1}));
        only_finding(snag, FindingKind::snag, 0.5, {{-4, 0, -1}, {4, 0.5, -1}});
    });
}

TEST(LevelCheck, HillsThatAreTheirOwnColliderAndAGratingAreNoFaults) {
    Mesh hills = grid_mesh({-6, 0, -6}, {0, 0, 12}, {12, 0, 0}, 24);
    for (Vec3& vertex : hills.vertices)
        vertex.y = 1.5 * std::max(std::sin(1.3 * vertex.x) * std::sin(1.1 * vertex.z), 0.0);
    for (int i = -8; i <= 8; ++i) hills.append(box_mesh(block({0.2 * i, -1, 2.8}, {0.2 * i + 0.1, 3, 2.85})));
    const World world = world_of(MeshShape(hills));
    const CharacterController controller(world, {});
    const Reach reach = must(Reach::from(controller, must(controller.drop_at({0, 1, 0}, Blocks::name_of)), nullptr,
                                         Aabb::around(Vec3(0), Vec3(5))));
    EXPECT_EQ(described(must(check_level(controller, world, reach))), std::vector<std::string>());
}

TEST(LevelCheck, AFindingStaysIgnoredWhenTheStartMoves) {
    Blocks level;
    level.add_floor();
    level.add_walls(false);
    const LevelFinding fall = level.findings().at(0);
    EXPECT_TRUE(level.findings({-3.07, 0, 0.4}).at(0).lies_at({FindingKind::fall, fall.point}, {}));
    EXPECT_FALSE(fall.lies_at({FindingKind::crack, fall.point}, {}));
    EXPECT_FALSE(fall.lies_at({FindingKind::fall, {0, 0, 3}}, {}));
}

TEST(LevelCheck, TheMainFloorIsNotTheRoofAndTheOverlaysCoverBoth) {
    Blocks level = room_of(Blocks(Make::meshes));
    level.add({-5, 3, -5}, {5, 3.2, 5});
    const World world = level.colliders();
    const CharacterController controller(world, {});
    const CharacterPose start = must(find_main_floor(controller, Reach::everywhere, Vec3(1, 5, 1))).stance;
    EXPECT_TRUE(close(start.feet, {1, 0, 1}, 0.5));
    // The feet stay a radius from the walls, and the outermost cells may extend a radius beyond the feet.
    const Reach reach = must(Reach::from(controller, start));
    EXPECT_NEAR(std::sqrt(reached_overlay(reach, 100'000).area()), 7.7, 0.3);
    const Mesh roof = unreached_overlay(world, {}, reach, 100'000);
    EXPECT_NEAR(std::sqrt(roof.area()), 9.4, 0.3);
    EXPECT_NEAR(roof.bounds().min.y, 3.2, 0.05);
}

}  // namespace
}  // namespace hitlab::test
