#include "core/view/paint/axis_widget.hpp"
#include "core/view/paint/heat_maps.hpp"
#include "core/view/pick/framing.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

Object block_in(const Aabb& box) {
    Object object = Object::of(built_in_asset("cube"));
    object.transform = {box.center(), no_rotation, box.size()};
    return object;
}

TEST(View, AnOrthographicOneHasParallelRaysThatReachAllItsContents) {
    Random random(1);
    const Aabb contents{{1e5 - 300, -300, -300}, {1e5 + 300, 300, 300}};
    for (int round = 0; round < 30; ++round) {
        Camera camera{contents.center() + Vec3(1, 2, 3), contents.center()};
        const Vec3 back = round < 6 ? Mat3(1)[round / 2] * (round % 2 * 2 - 1.0) : random.direction();
        camera.view_from(back);
        EXPECT_EQ(camera.is_axis_view(), round < 6);
        const View view(camera, {300, 200}, 1, contents);
        const Vec3 point = camera.target + random.in_ball(1) + back * (round * 19.0 - 280);
        const Ray ray = view.ray(must(view.pixel(point)));
        EXPECT_TRUE(close(ray.direction, -back));
        EXPECT_TRUE(close(ray.at(distance(ray.origin, point)), point, 1e-7));
        EXPECT_TRUE(view.may_see({point, 1e-3}));
    }
}

TEST(View, ItsRaysLeaveOutWhatIsCutAway) {
    const World house(model_of(room()));
    const Plane cut{upward, 2};
    for (const bool is_orthographic : {false, true}) {
        const View above({{0.1, 9, 0.2}, Vec3(0), 60, is_orthographic}, {50, 50}, 1, room().bounds(), cut);
        EXPECT_NEAR(must(raycast(house, above.ray({25, 25}))).point.y, 0.2, 1e-9);
    }
    const View inside({{0, 1, 0}, {0.1, 2, 0}}, {50, 50}, 1, room().bounds(), cut);
    EXPECT_FALSE(raycast(house, inside.ray({25, 25})));
}

TEST(AxisWidget, EachKnobIsWhereItIsDrawn) {
    const View view({{3, 4, 5}, Vec3(0)}, {600, 400}, 2);
    for (const Vec3& axis : {Vec3(1, 0, 0), upward, Vec3(0, 0, 1)}) {
        for (const Vec3& side : {axis, -axis}) EXPECT_EQ(axis_widget_knob(view, axis_widget_place(view, side)), side);
    }
    EXPECT_FALSE(axis_widget_knob(view, {300, 200}));
}

TEST(Framing, LeavesOutAVastGroundAndAStrayObject) {
    Scene scene;
    for (int i = 0; i < 20; ++i) scene.add(block_in({{3.0 * i, 0, i % 5 * 9.0}, {3.0 * i + 2, 4, i % 5 * 9.0 + 2}}));
    const Aabb village = Stage(scene).bounds();
    EXPECT_EQ(main_bounds(Stage(scene)).size(), village.size());
    scene.add(block_in({{-1000, -1, -1000}, {1000, 0, 1000}}));
    scene.add(block_in({{700, 0, 700}, {701, 1, 701}}));
    const Stage stage(scene);
    EXPECT_TRUE(close(main_bounds(stage).size(), {59, 4, 38}));

    const View view(opening_camera(stage, 1.5), {300, 200});
    Aabb seen;
    for (ObjectId id = 0; id < 20; ++id) seen.grow(Vec3(must(view.pixel(stage.placements()[id].bounds.center)), 0));
    EXPECT_GT(seen.size().x, 180);
    EXPECT_TRUE(seen.min.x > 0 && seen.min.y > 0 && seen.max.x < 300 && seen.max.y < 200);
}

TEST(Framing, LeavesOutCloudsThatHaveNoCollider) {
    Scene scene;
    scene.add(block_in({Vec3(0), {20, 2, 20}}));
    for (const double x : {-12, -6, 24, 30}) {
        Object cloud = block_in({{x, 4, 0}, {x + 3, 7, 3}});
        cloud.collider = {ColliderKind::none};
        scene.add(cloud);
    }
    EXPECT_TRUE(close(main_bounds(Stage(scene)).size(), {20, 2, 20}));
}

TEST(Framing, TheRoofIsCutOffAtHeadHeight) {
    Mesh hill = room();
    hill.append(box_mesh(Aabb{{3, 0, 0}, {4, 30, 1}}));
    const double height = roof_cut_height(World(model_of(hill)), hill.bounds());
    EXPECT_TRUE(height > 1.5 && height < 2.6) << height;
}

TEST(Framing, ARoofCutLeavesTheGroundThatTheHouseStandsOn) {
    // The bridge has the larger room under it, but a cut there would take the whole plateau away.
    Mesh land = room();
    land.append(box_mesh(Aabb{{-10, -1, -10}, {10, 0, 10}}));
    for (const double y : {-20, -16}) land.append(box_mesh(Aabb{{10, y - 1, -10}, {14, y, 10}}));
    const double height = roof_cut_height(World(model_of(land)), land.bounds());
    EXPECT_TRUE(height > 1.5 && height < 2.6) << height;
}

TEST(Stage, IsolationHidesTheRestFromQueriesAndLeavesTheScene) {
    Scene scene;
    for (const double z : {0, 3}) scene.add(block_in({{0, 0, z}, {1, 1, z + 1}}));
    Stage stage(scene);
    const Ray ray{{0.5, 0.5, 9}, {0, 0, -1}};
    stage.isolate(std::array<ObjectId, 1>{0});
    EXPECT_EQ(must(raycast(stage.colliders(), ray)).object, 0U);
    EXPECT_EQ(must(raycast(stage.surfaces(), ray)).object, 0U);
    EXPECT_FALSE(stage.scene()[1].hidden);
    stage.isolate({});
    EXPECT_EQ(must(raycast(stage.colliders(), ray)).object, 1U);
}

TEST(GapMap, MeasuresBothWaysBetweenABallAndABox) {
    const World ball = world_of(Sphere{Vec3(0), 1}), box = world_of(Box{Vec3(0), Vec3(0.8)});
    const View view({{0, 0, 3}, Vec3(0), 60, true}, {101, 101}, 1, ball.bounds());
    const GapMap map(ball, box, view, 1);
    EXPECT_NEAR(map.gap_at({50, 50}).size, -0.2, 1e-9);
    const Vec3 corner = view.unproject({71.5, 71.5}, 1);
    EXPECT_NEAR(map.gap_at({71, 71}).size, length(Vec3(corner.x, corner.y, 0.8)) - 1, 1e-9);
    EXPECT_EQ(map.gap_at({0, 0}).size, 0);
    EXPECT_EQ(GapMap(box, box, view, 1).gap_at({50, 50}).size, 0);
}

TEST(Sketch, LabelsKeepOffEachOtherAndOffMarkers) {
    Random random(2);
    Font font;
    DrawList list{View({}, {500, 300})};
    Sketch sketch(list, font);
    std::vector<Rect> taken;
    for (int i = 0; i < 40; ++i) {
        const Vec3 point = random.in_ball(3);
        sketch.label(point, fmt::format("label {}", i));
        sketch.marker(point, white, 6);
        const glm::vec2 pixel = must(list.view.pixel(point));
        taken.push_back({pixel - 3.0F, pixel + 3.0F});
    }
    sketch.flush("labels");
    EXPECT_GT(sketch.placed_labels().size(), 10U);
    for (const auto& [text, area] : sketch.placed_labels()) {
        for (const Rect& other : taken) ASSERT_FALSE(area.overlaps(other)) << text;
        EXPECT_TRUE(area.min.x >= 0 && area.min.y >= 0 && area.max.x <= 500 && area.max.y <= 300) << text;
        taken.push_back(area);
    }
}

}  // namespace
}  // namespace hitlab::test
