#include "core/base/parallel.hpp"
#include "core/io/models/model_file.hpp"
#include "core/view/draw/asset_meshes.hpp"
#include "core/view/draw/render_queue.hpp"
#include "core/view/paint/handles.hpp"
#include "core/view/paint/heat_maps.hpp"
#include "core/view/paint/overlays.hpp"
#include "core/view/paint/painter.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(View, AClickOnADenseDisplayLandsOnTheSameSpot) {
    for (const glm::ivec2 framebuffer : {glm::ivec2(900, 600), {1800, 1200}, {1350, 900}}) {
        EXPECT_EQ(View({}, framebuffer).ndc(to_framebuffer({675, 150}, {900, 600}, framebuffer)), Vec2(0.5));
    }
}

TEST(View, RaysAndPixelsAgreeFarFromTheOrigin) {
    const View view({{1e6, 2, 8}, {1e6, 0, 0}}, {800, 500});
    EXPECT_LT(distance(must(view.pixel(view.ray({123, 456}).at(7))), Vec2(123, 456)), 1e-6);
    EXPECT_NEAR(dot(view.ray({400, 0}).direction, view.ray({400, 500}).direction), std::cos(pi / 3), 1e-12);
}

TEST(Camera, FramesAModelOfAnySize) {
    for (const double size : {1e-6, 1.0, 1e6}) {
        Camera camera;
        const Box box{Vec3(5 * size), Vec3(3, 1, 0.5) * size};
        camera.frame(bounds(box), 0.5);
        double widest = 0;
        const View view(camera, {300, 600});
        for (int i = 0; i < 8; ++i)
            widest = std::max(widest, max_magnitude({view.ndc(must(view.pixel(box.corner(i)))), 0}));
        EXPECT_NEAR(widest, 0.92, 0.05);
    }
}

TEST(RenderQueue, SortsByOrderThenQueueThenDistance) {
    DrawList list;
    const RenderMeshPtr cube = make_render_mesh(box_mesh(unit_cube), "cube");
    const RenderMeshPtr ball = make_render_mesh(sphere_mesh({Vec3(0), 1}), "ball");
    const DrawState glass = DrawState::blended(Shader::shell);
    for (const DrawItem& item : std::vector<DrawItem>{{"later order", 1, 1000, 0, {}, cube},
                                                      {"near glass", 0, 3000, 1, glass, cube},
                                                      {"far glass", 0, 3000, 9, glass, ball},
                                                      {"far cube", 0, 2000, 9, {}, cube},
                                                      {"ball", 0, 2000, 5, {}, ball},
                                                      {"near cube", 0, 2000, 1, {}, cube}}) {
        list.add(item, std::vector<MeshInstance>(1));
    }
    std::string calls;
    for (const DrawCall& call : sort_and_batch(list).calls)
        calls += fmt::format("{} x{}, ", call.item.name, call.item.count);
    EXPECT_EQ(calls, "near cube x2, ball x1, far glass x1, near glass x1, later order x1, ");
}

TEST(CostMap, AMeshCostsMoreThanTheSky) {
    const CostMap map(world_of(MeshShape(sphere_mesh({Vec3(0), 1}))), View({}, {90, 60}), 2);
    EXPECT_LE(map.work_at({0, 0}), 2);
    EXPECT_GT(map.work_at({22, 15}), 4);
}

TEST(Painter, GivesUpShadowsOnlyWhileTheBudgetIsFarTooSmall) {
    Scene scene;
    scene.add(Object::of(must(load_asset(source_folder / "assets/models/knot.obj"))));
    const Stage stage(scene);
    const std::size_t triangles = scene[0].model->model().mesh.triangles.size();
    Painter painter;
    Font font;
    const auto settles_with_shadows = [&](std::size_t budget) {
        DrawList list{View({{0, 1, 8}, Vec3(0)}, {800, 500})};
        Sketch sketch(list, font);
        for (int frame = 0; frame < 12; ++frame) {
            list.shadow_region = {Vec3(0), 0};
            painter.paint(sketch, stage, {.triangle_budget = budget});
        }
        return list.shadow_region.radius > 0;
    };
    EXPECT_TRUE(settles_with_shadows(triangles));
    EXPECT_FALSE(settles_with_shadows(2));
    EXPECT_TRUE(settles_with_shadows(2 * triangles));
}

TEST(AssetMeshes, AreBuiltOnceAndFreedWithTheAsset) {
    AssetPtr asset = std::make_shared<Asset>(AssetSource{"ball"}, Model::of(sphere_mesh({{4, 0, 0}, 2})));
    std::vector<const DetailLevels*> seen(64);
    parallel_each(seen.size(), [&](std::size_t i) { seen[i] = &detail_levels(*asset); });
    EXPECT_EQ(std::ranges::count(seen, &detail_levels(*asset)), 64);
    EXPECT_EQ(seen[0]->mesh(0)->bounds, asset->bounding_sphere());
    const std::weak_ptr<const RenderMesh> mesh = seen[0]->mesh(0);
    asset.reset();
    EXPECT_TRUE(mesh.expired());
}

TEST(Painter, DrawsATriggerDashedAndInItsOwnColour) {
    // The two objects share one collider.
    Scene scene;
    Object cube = Object::of(built_in_asset("cube"));
    scene.add(cube);
    cube.body.type = BodyType::trigger;
    scene.add(cube);
    Font font;
    DrawList list{View({{0, 0, 4}, Vec3(0)}, {800, 500})};
    Sketch sketch(list, font);
    Painter().paint(sketch, Stage(scene), {});
    const auto expect_edges = [&](const char* name, Color color, double total_length) {
        const auto item = std::ranges::find(list.items, name, &DrawItem::name);
        ASSERT_NE(item, list.items.end()) << name;
        const RenderMesh& lines = *item->mesh;
        double total = 0;
        for (std::size_t i = 0; i < lines.indices.size(); i += 2)
            total += distance(lines.vertices[lines.indices[i]].position, lines.vertices[lines.indices[i + 1]].position);
        EXPECT_NEAR(total, total_length, 1e-4);
        EXPECT_EQ(lines.vertices[0].color, color);
    };
    expect_edges("Edges of box collider", palette::of(ShapeType::box), 12);
    expect_edges("Edges of box trigger", palette::trigger, 0.6 * 12);
}

TEST(Speck, OfABallOrARodIsItsOwnSizeAndColour) {
    const Speck ball = Speck::of(*make_render_mesh(sphere_mesh({{5, 0, 0}, 2}, 64), "ball"));
    EXPECT_TRUE(close(column_lengths(Mat3(ball.axes)), Vec3(2), 0.01));
    EXPECT_TRUE(close(Vec3(ball.center), Vec3(0), 0.01));

    Model rod = Model::of(box_mesh(Box{Vec3(0), {0.01, 3, 0.01}}));
    rod.colors.assign(rod.mesh.vertices.size(), rgb(0x804020));
    const Speck speck = Speck::of(*make_render_mesh(rod, "rod"));
    EXPECT_TRUE(close(absolute(Vec3(speck.axes[0])), {0, 3, 0}, 0.02));
    EXPECT_LT(length(speck.axes[1]), 0.02);
    EXPECT_EQ(speck.color, rgb(0x804020));
}

TEST(Painter, DrawsOnlyTheFarObjectsOfACrowdAsSpecks) {
    Scene scene;
    Object capsule = Object::of(built_in_asset("capsule"));
    scene.add(capsule);
    capsule.transform = {{0, 0, -400}, angleAxis(pi / 2, Vec3(0, 0, 1))};
    for (int i = 0; i < 2500; ++i) scene.add(capsule);
    const Stage stage(scene);
    Font font;
    const auto specks_under = [&](double pixels) {
        DrawList list{View({{0, 0, 8}, Vec3(0)}, {800, 500})};
        Sketch sketch(list, font);
        Painter().paint(sketch, stage, {.speck_pixels = pixels});
        std::vector<MeshInstance> specks;
        for (const DrawItem& item : list.items) {
            if (item.name.ends_with("pecks")) specks.insert(specks.end(), item.count, list.instances[item.first]);
        }
        return specks;
    };
    EXPECT_TRUE(specks_under(0.5).empty());
    const std::vector<MeshInstance> specks = specks_under(4);
    ASSERT_EQ(specks.size(), 2500U);
    // It lies on its side, 2 long and 1 high.
    EXPECT_NEAR(length(glm::vec2(specks[0].rows[0])), 1, 0.1);
    EXPECT_NEAR(length(glm::vec2(specks[0].rows[1])), 0.55, 0.1);
}

TEST(Gizmo, FollowsTheMouseAlongAnAxisAndSnaps) {
    const View view({{0, 0, 10}, Vec3(0)}, {800, 600});
    const auto at = [&](const Vec3& point, bool pressed) {
        const Vec2 pixel = must(view.pixel(point));
        return Pointer{pixel, view.ray(pixel), true, pressed, true};
    };
    Gizmo gizmo;
    gizmo.update(view, at({1, 0, 0}, true), {});
    EXPECT_TRUE(close(must(gizmo.update(view, at({3.1, 0, 0}, false), {})).offset, {2.1, 0, 0}));
    EXPECT_TRUE(close(must(gizmo.update(view, at({3.1, 0.4, 0}, false), {}, {.length = 0.5})).offset, {2, 0, 0}));
}

}  // namespace
}  // namespace hitlab::test
