#include "core/asset/figures.hpp"
#include "core/experiment/costs.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/view/pick/explain.hpp"
#include "core/view/pick/rulers.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

Object crouching_figure(ColliderPtr parts = nullptr) {
    Object figure = Object::of(sample_figure());
    if (parts) figure.collider = {std::nullopt, std::move(parts)};
    figure.animation = {"Crouch"};
    return figure;
}

Scene scene_with(std::vector<Object> objects) {
    Scene scene;
    for (Object& object : objects) scene.add(std::move(object));
    return scene;
}

void expect_same_hits(const World& world, const World& reference) {
    int hits = 0;
    for (const Ray& ray : shots_into(reference.bounds(), 1500)) {
        const std::optional<Hit> hit = raycast(world, ray), expected = raycast(reference, ray);
        ASSERT_EQ(hit.has_value(), expected.has_value());
        if (!hit || !expected) continue;
        ++hits;
        EXPECT_NEAR(hit->distance, expected->distance, 1e-6);
        EXPECT_EQ(std::pair(hit->object, hit->part), std::pair(expected->object, expected->part));
    }
    EXPECT_GT(hits, 30);
}

TEST(Figures, AStageAtATimeIsASceneThatStartsThere) {
    for (const ColliderPtr& parts : {three_hitboxes(), ColliderPtr()}) {
        const Affine place = Transform{{5, 1, -2}, angleAxis(0.4, Vec3(1, 0, 0)), Vec3(2)}.affine();
        std::vector<Object> crowd = crowd_of(crouching_figure(parts), place, {9, {0, 1, 2}});
        Stage stage(scene_with(crowd));
        stage.show_time(0.5);
        stage.show_time(3.7);
        std::optional<PosedCrowd> posed = parts ? std::optional<PosedCrowd>(crowd) : std::nullopt;
        for (Object& member : crowd) member.animation.start += 3.7;
        expect_same_hits(stage.colliders(), collider_world(scene_with(crowd)));
        expect_same_hits(stage.surfaces(), surface_world(scene_with(crowd)));
        if (!posed) continue;
        posed->pose(3.7);
        expect_same_hits(posed->world(), stage.colliders());
    }
}

TEST(Figures, OnlyWhatAQueryComesNearIsSkinned) {
    std::vector<Object> row(5, crouching_figure(three_hitboxes()));
    for (std::size_t i = 0; i < row.size(); ++i) row[i].transform.position.x = 5.0 * static_cast<double>(i);
    Stage stage(scene_with(row));
    const Ray at_the_third{{10, 1.3, 5}};
    EXPECT_EQ(stage.surfaces_along(at_the_third).size(), 1U);
    EXPECT_EQ(must(raycast(stage.surfaces_along(at_the_third), at_the_third)).object, 2U);
    EXPECT_EQ(stage.colliders().size(), 5U);
    EXPECT_GT(stage.visible_bounds().max.x, 20);
    stage.show_time(1.2);
    EXPECT_EQ(stage.surfaces_along({{0, 9, 0}}).size(), 0U);
    EXPECT_EQ(stage.model_count(), 5U);
    EXPECT_EQ(stage.surfaces().size(), 5U);
}

TEST(Figures, EditsAndHidingTakeEffectInAPose) {
    Stage stage(scene_with({crouching_figure(three_hitboxes())}));
    stage.show_time(1.2);
    const Ray at_the_face{{0, 1.69, 3}};
    EXPECT_FALSE(raycast(stage.colliders(), at_the_face));
    Object changed = stage.scene()[0];
    changed.animation = {};
    const Stage::Edit back = stage.apply({{{0, changed}}});
    EXPECT_EQ(name_of_hit(stage.scene(), must(raycast(stage.colliders(), at_the_face))), "figure: head");
    stage.apply(back);
    EXPECT_FALSE(raycast(stage.surfaces(), at_the_face));
    stage.apply({{}, {0}});
    EXPECT_FALSE(stage.has_figures());
    EXPECT_EQ(stage.colliders().size() + stage.surfaces().size(), 0U);
}

TEST(Figures, ATriggerIsSeenButNotHitInAnyPose) {
    for (const ColliderPtr& parts : {three_hitboxes(), ColliderPtr()}) {
        Object trigger = crouching_figure(parts);
        trigger.body.type = BodyType::trigger;
        Stage stage(scene_with({trigger}));
        const Ray from_above{{0, 5, 0}, {0, -1, 0}};
        for (const double time : {0.0, 0.3}) {
            stage.show_time(time);
            EXPECT_TRUE(raycast(stage.surfaces(), from_above));
            EXPECT_EQ(stage.colliders_along(from_above).size(), 0U);
            EXPECT_EQ(stage.colliders().size(), 0U);
            EXPECT_EQ(stage.figure(0)->parts.size(), parts ? 3U : 0U);
        }
        const Stage::Edit back = stage.apply({{{0, crouching_figure(parts)}}});
        EXPECT_TRUE(raycast(stage.colliders(), from_above));
        stage.apply(back);
        EXPECT_EQ(stage.surfaces().size(), 1U);
        EXPECT_EQ(stage.colliders().size(), 0U);
        EXPECT_EQ(collider_world(scene_with(crowd_of(trigger, {}, {3, {0}}))).size(), 0U);
    }
}

TEST(Figures, AMeasurementStaysOnItsSkin) {
    Stage stage(scene_with({crouching_figure()}));
    const Hit forehead = must(raycast(World(sample_figure()->surface()), {{0.01, 1.75, 3}}));
    const Measurement stored{.points = {forehead.point}, .normal = forehead.normal};
    stage.show_time(1.2);
    const Rig& rig = *sample_figure()->rig();
    const Affine head = rig.motions_of(std::array{must(rig.find_bone("head"))}).pose({1, 1.2})[0];
    const Measurement shown = shown_on(stage, 0, stored);
    EXPECT_TRUE(close(shown.points[0], head(forehead.point), 1e-6));
    EXPECT_TRUE(close(shown.normal, head.linear * forehead.normal, 1e-6));
    EXPECT_TRUE(close(stored_on(stage, 0, shown).points[0], forehead.point, 1e-6));
}

TEST(Figures, AShotThroughAWeaponIsExplained) {
    Object figure = crouching_figure(three_hitboxes());
    figure.animation = {};
    const Stage stage(scene_with({figure}));
    const std::vector<Surprise> surprises = explain(stage, {.ray = {{-0.815, 3, 0.555}, {0, -1, 0}}}, {});
    ASSERT_EQ(surprises.size(), 1U);
    EXPECT_TRUE(surprises[0].explanation.starts_with("staff is only attached")) << surprises[0].explanation;
}

TEST(Figures, AStoredSceneKeepsItsClipAndItsBones) {
    const LoadedScene loaded = must(load_target(source_folder / "tests/fixtures/scene_v2_character.json"));
    EXPECT_TRUE(loaded.warnings.empty());
    const ScratchFolder scratch;
    must(save_scene(loaded.scene, std::nullopt, scratch.path / "again.json"));
    const Scene again = must(load_target(scratch.path / "again.json")).scene;
    EXPECT_EQ(again[0].animation, (Animation{"Crouch", 1.2}));
    EXPECT_EQ(*again[0].hitboxes_for, (SkinSelection{{"staff"}, {}, {"Wave"}}));
    EXPECT_EQ(each_bone(*again[0].collider.shape), (std::vector<std::string>{"head", ""}));
    EXPECT_LT(collider_world(again).bounds().max.y, 1.4);
    EXPECT_NE(scene_text(again, std::nullopt, scratch.path).find("\"version\": 2"), std::string::npos);
}

TEST(Figures, TheWindowSplitsALevelButNotACharacter) {
    EXPECT_EQ(must(load_target(figure_file, {.splits_trees = true})).scene.size(), 1U);
    AssetTree level = sample_figure()->rig()->tree();
    level.nodes.insert(level.nodes.end(), 3, {.name = "rock", .mesh = 0});
    EXPECT_FALSE(is_character(level));
    EXPECT_TRUE(is_character(box_figure()));
}

TEST(Figures, RigidAndSkinnedOnesAreFoundInALevelButNotADoor) {
    AssetTree level = box_figure();
    const auto door = static_cast<int>(level.nodes.size());
    level.nodes.insert(level.nodes.end(), {{.name = "door", .mesh = 0}, {.name = "wall", .mesh = 0}});
    level.clips[0].channels.emplace_back(level.clips[0].channels[0]).node = door;
    const std::vector<FigureNodes> rigid = figures_in(level);
    ASSERT_EQ(rigid.size(), 1U);
    EXPECT_EQ(rigid[0].members, (std::vector{1, 2, 3, 4, 5, 6}));

    // Taken out of a level that stands elsewhere, it moves as it does there.
    AssetTree hall = sample_figure()->rig()->tree();
    hall.nodes[index_of_node(hall, "armature")].place.transform = {{4, 0, -2}, angleAxis(1.0, upward), Vec3(2)};
    const Aabb expected = Aabb::of(rig_of_tree(hall)->vertices({1, 1.2}));
    hall.nodes.push_back({.name = "rock", .mesh = 1});
    const std::vector<FigureNodes> skinned = figures_in(hall);
    ASSERT_EQ(skinned.size(), 1U);
    const Aabb found = Aabb::of(rig_of_tree(figure_tree(hall, skinned[0], {}))->vertices({1, 1.2}));
    EXPECT_TRUE(close(found.min, expected.min));
    EXPECT_TRUE(close(found.max, expected.max));
}

}  // namespace
}  // namespace hitlab::test
