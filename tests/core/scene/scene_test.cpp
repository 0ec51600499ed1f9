#include "core/io/documents/scene_file.hpp"
#include "core/scene/spawner.hpp"
#include "core/view/pick/arrange.hpp"
#include "core/view/pick/explain.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

Scene scene_of(std::string_view objects) {
    return must(parse_scene(fmt::format(R"({{"objects": [{}]}})", objects), {})).scene;
}

TEST(Spawner, IsSeededAndLaysOut) {
    SpawnOptions options{{built_in_asset("cube"), built_in_asset("sphere")}};
    const std::vector<Object> ball = must(spawn(options));
    EXPECT_EQ(ball, must(spawn(options)));
    EXPECT_EQ(ball.size(), 100U);
    EXPECT_EQ(ball[42].name, ball[42].model->name() + "[42]");
    EXPECT_TRUE(
        std::ranges::all_of(ball, [](const Object& object) { return length(object.transform.position) <= 10; }));
    EXPECT_NEAR(static_cast<double>(std::ranges::count(ball, options.prefabs[0], &Object::model)), 50, 20);
    options.seed = 2;
    EXPECT_NE(ball, must(spawn(options)));
    options.layout = SpawnLayout::line;
    EXPECT_EQ(must(spawn(options))[9].transform.position, Vec3(0, 0, 20));
    options.layout = SpawnLayout::grid;
    EXPECT_EQ(must(spawn(options))[99].transform.position, Vec3(9, 0, 9));
    options.count = 2'000'000'000;
    EXPECT_TRUE(fails_with(spawn(options), "from 1 to 2,000,000"));
}

TEST(Stage, ChildrenFollowTheirParentAndChangesUndo) {
    Stage stage(scene_of(
        R"({"position": [0, 1, 0], "scale": [2, 2, 2], "children": [{"model": "cube", "position": [1, 0, 0]}]})"));
    const auto top_at = [&](double x) {
        return raycast(stage.colliders(), {{x, 9, 0}, {0, -1, 0}}).value_or(Hit{}).point.y;
    };
    EXPECT_EQ(top_at(2), 2);
    const Stage::Edit undo =
        stage.apply({moved_by(stage.scene(), {{{0, stage.scene()[0].transform}}}, {.offset = {10, 1, 0}})});
    EXPECT_EQ(top_at(2), 0);
    EXPECT_EQ(top_at(12), 3);
    stage.apply(undo);
    EXPECT_TRUE(fails_with(reparented(stage.scene(), std::array{0U}, 1), "its own child"));
    stage.apply({must(reparented(stage.scene(), std::array{1U}, no_object))});
    stage.apply({removal_of(stage.scene(), std::array{0U})});
    EXPECT_EQ(top_at(2), 2);
}

TEST(Stage, ATriggerStopsNoCastAndIsNoBody) {
    Scene scene;
    Object trigger = Object::of(built_in_asset("cube"));
    trigger.body.type = BodyType::trigger;
    scene.add(trigger);
    // Only the object itself is a trigger, not its children.
    Object solid = Object::of(built_in_asset("cube"));
    solid.parent = 0;
    solid.transform.position.z = -3;
    scene.add(solid);
    const Stage stage(scene);
    const QueryRequest request{.ray = {{0, 0, 5}, {0, 0, -1}}};
    EXPECT_EQ(must(raycast(stage.surfaces(), request.ray)).object, 0U);
    EXPECT_EQ(must(raycast(stage.colliders(), request.ray)).object, 1U);
    EXPECT_EQ(must(raycast(collider_world(scene), request.ray)).object, 1U);
    ASSERT_EQ(bodies_of(scene).size(), 1U);
    EXPECT_EQ(bodies_of(scene)[0].id, 1U);
    const std::vector<Surprise> surprises = explain(stage, request, time_query(stage.colliders(), request).hits);
    ASSERT_EQ(surprises.size(), 1U);
    EXPECT_EQ(surprises[0].cause, Surprise::Cause::trigger);
}

TEST(Explain, SaysWhenADifferenceFromUnityDecides) {
    const auto said = [](const char* object, const QueryRequest& request) {
        const Stage stage(must(parse_scene(fmt::format(R"({{"objects": [{}]}})", object), "")).scene);
        std::vector<Hit> hits;
        run_query(stage.colliders(), request, hits);
        const std::vector<Surprise> found = differences_from_unity(stage, request, hits);
        return found.empty() ? "" : found[0].explanation;
    };
    const Ray ahead{{0.1, 0.2, 5}, {0, 0, -1}};
    const char* hollow = R"({"model": "cube", "collider": "mesh", "scale": 11})";
    EXPECT_NE(said(hollow, {.ray = ahead, .options = {.backfaces = true}}).find("from behind"), std::string::npos);
    EXPECT_NE(said(hollow, {.ray = ahead, .radius = 0.6, .options = {.backfaces = true}}).find("skip all"),
              std::string::npos);
    EXPECT_NE(said(R"({"model": "cube", "layer": 2})", {QueryKind::overlap, ahead, 9}).find("Ignore Raycast"),
              std::string::npos);
    EXPECT_NE(
        said(R"({"scale": [3, 1, 1], "children": [{"model": "cube", "rotation": [0, 0.3, 0, 1]}]})", {.ray = ahead})
            .find("sheared"),
        std::string::npos);
    EXPECT_EQ(said(R"({"model": "cube", "scale": [3, 1, 1]})", {.ray = ahead}), "");
    EXPECT_EQ(said(R"({"model": "cube", "collider": "mesh", "scale": -1})",
                   {.ray = ahead, .radius = 0.2, .options = {.backfaces = true}}),
              "");
}

TEST(Explain, NamesEachCause) {
    using Cause = Surprise::Cause;
    const auto cause = [](std::string_view object, const Ray& ray) -> std::optional<Cause> {
        const Stage stage(scene_of(object));
        const TimedQuery query = time_query(stage.colliders(), {.ray = ray});
        const std::vector<Surprise> surprises = explain(stage, query.request, query.hits);
        return surprises.empty() ? std::nullopt : std::optional(surprises[0].cause);
    };
    const Ray corner{{0.45, 0.45, 5}, {0, 0, -1}};
    EXPECT_EQ(cause(R"({"model": "cube"})", corner), std::nullopt);
    EXPECT_EQ(cause(R"({"model": "sphere"})", {{0.4999, 0, 5}, {0, 0, -1}}), std::nullopt);
    EXPECT_EQ(cause(R"({"model": "sphere", "collider": "box"})", corner), Cause::air);
    EXPECT_EQ(cause(R"({"model": "cylinder"})", {{0.45, 0.95, 5}, {0, 0, -1}}), Cause::gap);
    EXPECT_EQ(cause(R"({"model": "cube", "collider": "none"})", corner), Cause::no_collider);
    EXPECT_EQ(cause(R"({"model": "cube", "layer": 2})", corner), Cause::layer_masked);
    EXPECT_EQ(cause(R"({"model": "cube"})", {corner.origin, corner.direction, 4}), Cause::too_short);
    EXPECT_EQ(cause(R"({"model": "quad", "rotation": [0, 1, 0, 0]})", corner), Cause::back_face);
    EXPECT_EQ(cause(R"({"model": "cube", "scale": [20, 20, 20]})", corner), Cause::started_inside);
}

TEST(Scene, ReparentingKeepsTheShapeOrIsRefused) {
    Scene scene;
    const ObjectId wall = scene.add({.name = "wall", .transform = {Vec3(0), no_rotation, {4, 1, 0.2}}});
    const auto turned_under_wall = [&](double degrees) {
        const ObjectId crate =
            scene.add({.name = "crate", .transform = {{1, 0, 2}, angleAxis(glm::radians(degrees), Vec3(0, 1, 0))}});
        return reparented(scene, std::array{crate}, wall);
    };
    EXPECT_TRUE(fails_with(turned_under_wall(45), "crate would change its shape"));
    const Affine square_on = scene.world_transform(wall) * must(turned_under_wall(90)).at(0).second->transform.affine();
    EXPECT_TRUE(close(square_on(Vec3(1, 2, 3)), {4, 2, 1}));
}

}  // namespace
}  // namespace hitlab::test
