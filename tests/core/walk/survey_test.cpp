#include "core/base/text.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/ops/level/fixes.hpp"
#include "core/ops/level/triage.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

Scene sample_yard() {
    return must(load_target(source_folder / "assets/scenes/walking.json", {})).scene;
}

LevelCheck survey_of(const Scene& scene, const LevelCheck::Preview& preview = {}) {
    const ops::SurveyPlan plan = must(ops::plan_survey(scene, collider_world(scene)));
    return must(
        LevelCheck::run(ops::level_of(scene), scene.notes.walk.player, plan.start, plan.region, nullptr, preview));
}

Scene scene_of_cubes(std::span<const Box> boxes) {
    std::vector<std::string> objects;
    for (const Box& box : boxes)
        objects.push_back(fmt::format(R"({{"model": "cube", "collider": "mesh", "position": [{}], "scale": [{}]}})",
                                      csv_vector(box.center), csv_vector(2.0 * box.half)));
    return must(parse_scene(fmt::format(R"({{"objects": [{}]}})", join(objects, ",")), {})).scene;
}

std::vector<FindingKind> kinds_in(const LevelCheck& check) {
    std::vector<FindingKind> kinds;
    for (const LevelFinding& finding : check.findings()) kinds.push_back(finding.kind);
    return kinds;
}

TEST(LevelFixes, EachRemovesItsOwnFindingAndNoOther) {
    const Scene scene = sample_yard();
    const LevelCheck check = survey_of(scene);
    std::vector<FindingKind> fixed;
    for (const LevelFinding& finding : check.findings()) {
        const std::optional<ops::LevelFix> fix = ops::find_fix(scene, check, finding);
        if (!fix) continue;
        fixed.push_back(finding.kind);
        EXPECT_EQ(fix->changes.size(), 1U);
        Scene changed = scene;
        for (const auto& [id, object] : fix->changes) changed.replace(id, object);
        std::vector<FindingKind> others = kinds_in(check);
        std::erase(others, finding.kind);
        EXPECT_EQ(kinds_in(survey_of(changed)), others) << fix->description;
    }
    EXPECT_EQ(fixed, (std::vector{FindingKind::crack, FindingKind::ghost, FindingKind::invisible, FindingKind::snag}));
}

TEST(LevelFixes, AHoleAndAFlippedFloorInOneMeshLeaveTheMeshAlone) {
    for (const double width : {0.02, 0.4, 1.0, 0.0}) {
        Mesh mesh;
        for (const Box& box : {block({-3, -0.3, -3}, {0, 0, 3}), block({width, -0.3, -3}, {3, 0, 3}),
                               block({-1, -0.3, -3}, {2, 0, 0}), block({-1, -0.3, width}, {2, 0, 3})})
            mesh.append(box_mesh(box));
        if (width == 0) mesh = grid_mesh({-3, 0, -3}, {6, 0, 0}, {0, 0, 6}, 3);
        std::string text;
        for (const Vec3& v : mesh.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
        for (const Triangle& t : mesh.triangles) text += fmt::format("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1);
        const ScratchFolder folder;
        Scene scene = must(load_target(folder.write("floor.obj", text), {})).scene;
        scene.notes.walk.start = {-2, 0, 0};
        scene.notes.walk.region = {Vec3(-2.5), Vec3(2.5)};
        const LevelCheck check = survey_of(scene);
        ASSERT_EQ(kinds_in(check), std::vector{width == 0    ? FindingKind::flipped
                                               : width < 0.6 ? FindingKind::crack
                                                             : FindingKind::fall});
        const ops::LevelFix fix = must(ops::find_fix(scene, check, check.findings()[0]));
        ASSERT_EQ(fix.changes[0].first, scene.next_id());
        scene.replace(fix.changes[0].first, fix.changes[0].second);
        EXPECT_EQ(described(survey_of(scene).findings()), std::vector<std::string>());
    }
}

TEST(LevelFixes, APlugFollowsASlitThatTapers) {
    // The slit's left side is plumb. It widens from 2 mm at the floor to 2 cm at the wall's top.
    const ScratchFolder folder;
    const Path file = folder.write("wall.obj",
                                   "v -3 0 -3\nv -3 0 3\nv 3 0 3\nv 3 0 -3\nf 1 2 3 4\n"
                                   "v -3 0 0\nv 0 0 0\nv 0 3 0\nv -3 3 0\nf 5 6 7 8\n"
                                   "v 0.002 0 0\nv 3 0 0\nv 3 3 0\nv 0.02 3 0\nf 9 10 11 12\n");
    Scene scene = must(load_target(file, {})).scene;
    scene.notes.walk.start = {-1, 0, 1};
    scene.notes.walk.region = {Vec3(-2.5), Vec3(2.5)};
    const LevelCheck check = survey_of(scene);
    ASSERT_EQ(kinds_in(check), std::vector{FindingKind::crack});
    const World plug(make_collider(must(ops::find_fix(scene, check, check.findings()[0])).added));
    for (const double height : {0.01, 0.1, 1.5, 2.99}) EXPECT_TRUE(raycast(plug, {{0.001, height, 1}})) << height;
}

TEST(LevelSurvey, ARecheckFindsWhatANewCheckDoes) {
    for (const double jump : {0.0, 1.0}) {
        Scene scene = sample_yard();
        scene.notes.walk.player.jump = jump;
        const ObjectId crate = scene.add(scene_of_cubes(std::array{Box{Vec3(0), {0.8, 0.6, 0.5}}})[0]);
        LevelCheck check = survey_of(scene);
        // It shuts the only door, covers the crack, and stands in the open.
        for (const Vec3& place : {Vec3(-4.4, 0.6, 0.3), Vec3(-2, 0.6, 2), Vec3(2, 0.6, -2), Vec3(2, 20, -2)}) {
            Object moved = scene[crate];
            moved.transform.position = place;
            scene.replace(crate, moved);
            check = must(check.after(ops::level_of(scene)));
            const LevelCheck anew = survey_of(scene);
            EXPECT_EQ(kinds_in(check), kinds_in(anew)) << csv_vector(place) << " with a jump of " << jump;
            EXPECT_NEAR(check.reach().area() / anew.reach().area(), 1, 0.02);
            for (const LevelFinding& finding : check.findings()) {
                const Way& way = finding.witness.way;
                for (int i = 0; i <= 100; ++i)
                    ASSERT_FALSE(
                        closest_point(check.colliders(), way.point_at(way.length() * i / 100) + upward * 0.7, 0.25))
                        << describe(finding);
            }
        }
    }
}

TEST(LevelSurvey, OnAVastGroundItKeepsToTheThingsAndShowsFindingsAsTheyCome) {
    Scene scene =
        scene_of_cubes(std::array{block({-1000, -1, -1000}, {0, 0, 1000}), block({0.1, -1, -1000}, {1000, 0, 1000}),
                                  block({5, 0, 5}, {6, 1, 6}), block({-15, 0, -15}, {-14, 1, -14})});
    scene.notes.walk.start = {-1, 0, 0};
    std::vector<std::size_t> previews;
    const LevelCheck check =
        survey_of(scene, [&](const std::vector<LevelFinding>& found) { previews.push_back(found.size()); });
    EXPECT_NEAR(std::sqrt(check.reach().area()), 21 + 2 * 9.9, 0.5);
    EXPECT_EQ(previews, std::vector<std::size_t>{1});
    EXPECT_EQ(kinds_in(check), std::vector{FindingKind::crack});
}

TEST(LevelTriage, ARuleHidesNoFaultOfAnObjectThatItDoesNotName) {
    Scene scene =
        must(
            parse_scene(
                R"({"walk": {"from": [0, 0, 2], "meant_rules": [{"kind": "ghost", "name": "grass"}, {"kind": "fall"}]}, "objects": [
        {"model": "cube", "position": [0, -0.5, 0], "scale": [8, 1, 8]},
        {"name": "World/grass", "model": "sphere", "collider": "none", "position": [-1, 0.5, 0]},
        {"name": "World/grass", "model": "sphere", "collider": "none", "position": [0, 0.5, 0]},
        {"name": "wall", "model": "cube", "collider": "none", "position": [1, 0.5, 0]}]})",
                {}))
            .scene;
    EXPECT_EQ(ops::FindingCounts::of(survey_of(scene).findings(), scene).text(), "1 warning, 2 ignored");
    Object bush = scene[2];
    bush.name = "bush";
    scene.replace(2, bush);
    EXPECT_EQ(ops::FindingCounts::of(survey_of(scene).findings(), scene).text(), "2 warnings, 1 ignored");
}

TEST(LevelTriage, RulesMarksAndFiltersSortTheFindingsOut) {
    Scene scene = sample_yard();
    const LevelCheck check = survey_of(scene);
    const auto counts = [&] { return ops::FindingCounts::of(check.findings(), scene).text(); };
    const auto titles = [&](const ops::FindingFilter& filter) {
        std::vector<std::string> all;
        for (const ops::FindingGroup& group : ops::listed(check.findings(), scene, filter))
            all.push_back(fmt::format("{} {}", group.findings.size(), group.title));
        return join(all, ", ");
    };
    using Grouping = ops::FindingFilter::Grouping;
    EXPECT_EQ(counts(), "2 errors, 4 warnings");
    EXPECT_EQ(titles({.search = "FLOOR east", .grouping = Grouping::kind}), "1 Crack, 1 Fall");
    EXPECT_EQ(titles({.search = "floor", .order = ops::FindingFilter::Order::name, .grouping = Grouping::object}),
              "1 east floor, 1 west floor");
    EXPECT_EQ(titles({.severities = {false, true, true}}), "4 ");
    scene.notes.walk.rules = {must(ops::parse_rule("fall")), must(ops::parse_rule("all:bar*")),
                              must(ops::parse_rule("snag:layer=3"))};
    EXPECT_EQ(counts(), "1 error, 3 warnings, 2 ignored");
    ops::set_ignored(scene.notes.walk, check.findings()[0], true);
    EXPECT_EQ(titles({.shows_ignored = false}), "3 ");
    ops::set_ignored(scene.notes.walk, check.findings()[0], false);
    EXPECT_TRUE(scene.notes.walk.ignored.empty());
    EXPECT_TRUE(fails_with(ops::parse_rule("hole"), "is none of crack"));
    EXPECT_TRUE(fails_with(ops::parse_rule("fall:layer=32"), "from 0 to 31"));
}

}  // namespace
}  // namespace hitlab::test
