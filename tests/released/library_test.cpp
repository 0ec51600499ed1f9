// Uses every header and name that the released manual shows, as a user's program does. If this file stops compiling,
// so does theirs: change the library, not this file. It includes no other header of ours, because the install test
// also compiles it against the installed ones.

#include <gtest/gtest.h>

#include <random>

#include "core/asset/bake.hpp"
#include "core/asset/pose.hpp"
#include "core/asset/poser.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/tree.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/mass.hpp"
#include "core/collider/shape.hpp"
#include "core/convert/export.hpp"
#include "core/dynamics/engine.hpp"
#include "core/dynamics/simulation.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/goal.hpp"
#include "core/fit/hitboxes/hitboxes.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/measure/geodesic.hpp"
#include "core/query/query.hpp"
#include "core/query/shape_query.hpp"
#include "core/query/world.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/split.hpp"
#include "core/trajectory/flight.hpp"
#include "core/walk/check.hpp"
#include "core/walk/route.hpp"
#include "core/walk/walker.hpp"

namespace {

using namespace hitlab;

const std::filesystem::path assets = std::filesystem::path(HITLAB_SOURCE_DIR) / "assets";
const Ray down{.origin = {0, 5, 0}, .direction = {0, -1, 0}};
constexpr double tolerance = 1e-6;

/// Returns a 4 m square whose top is at y = 0.
ColliderPtr floor_slab() {
    return make_collider({Box{{0, -0.5, 0}, {2, 0.5, 2}}});
}

TEST(ReleasedLibrary, RaycastsAndSphereQueries) {
    World world;
    world.set(0, {make_collider({Sphere{Vec3(0), 0.5}}), Transform{.position = {0, 3, 0}}.affine()});
    const auto hit = raycast(world, {.origin = {0, 5, 0}, .direction = {0, -1, 0}});
    EXPECT_NEAR(hit.value().point.y, 3.5, tolerance);

    world.set(1, {floor_slab()});
    world.move(0, Transform{.position = {0, 2, 0}}.affine());
    std::vector<Hit> hits;
    QueryStats stats;
    raycast_all(world, down, hits, {}, &stats);
    EXPECT_EQ(hits.size(), 2U);
    EXPECT_GE(stats.shape_tests, 2U);
    EXPECT_FALSE(linecast(world, {0, 5, 0}, {0, 3, 0}));
    EXPECT_NEAR(sphere_cast(world, down, 0.5).value().distance, 2, tolerance);
    EXPECT_TRUE(any_hit(world, down));
    overlap_sphere(world, {{0, 2, 0}, 1}, hits);
    EXPECT_EQ(hits.size(), 1U);

    world.remove(0);
    EXPECT_NEAR(closest_point(world, {0, 2, 0}).value().distance, 2, tolerance);
    std::vector<std::optional<Hit>> batch(1);
    cast_batch(world, std::vector{down}, 0, batch);
    EXPECT_EQ(batch[0].value().object, 1U);
}

TEST(ReleasedLibrary, ShapeQueries) {
    const World world(floor_slab());
    const QueryShape box = QueryShape::box(Vec3(1));
    EXPECT_NEAR(shape_cast(world, down, QueryShape::capsule(0.5, 2)).value().distance, 4, tolerance);
    EXPECT_TRUE(shape_cast_any(world, down, box));
    std::vector<Hit> hits;
    shape_cast_all(world, down, box, hits);
    EXPECT_NEAR(hits.at(0).distance, 4.5, tolerance);
    overlap_shape(world, {0, 2, 0}, box, hits);
    EXPECT_TRUE(hits.empty());
    penetration(world, {0, 0.25, 0}, box, hits);
    EXPECT_NEAR(hits.at(0).normal.y, 1, tolerance);
}

TEST(ReleasedLibrary, ShapesAndMass) {
    const Shape cylinder = Hull::of(Cylinder{{0, 0, 0}, {0, 2, 0}, 1}).value();
    const auto radius = [](const Cylinder& shape) { return shape.radius; };
    EXPECT_EQ(match(cylinder, radius, [](const auto&) { return 0.0; }), 1);
    EXPECT_NEAR(support(cylinder, {0, 1, 0}).y, 2, tolerance);
    EXPECT_NEAR(raycast(World(make_collider({cylinder})), down).value().distance, 3, tolerance);

    const std::vector<Shape> cube{Box{Vec3(0), Vec3(0.5)}};
    const auto bulk = bulk_of(cube).value();
    EXPECT_NEAR(bulk.volume, 1, tolerance);
    EXPECT_NEAR(MassProperties::of(bulk, 6).inertia[0][0], 1, tolerance);
}

TEST(ReleasedLibrary, ModelsAndPoses) {
    const auto file = assets / "models/figure.glb";
    const AssetTree tree = read_tree(file).value();
    const Model rest = bake(tree, TreePose::at_rest(tree)).value();
    EXPECT_EQ(rest.mesh.vertices, read_model(file, {}, nullptr, Textures::on_demand).value().mesh.vertices);
    EXPECT_NE(bake(tree, TreePose::in_clip(tree, tree.clips.at(0), 0.3)).value().mesh.vertices, rest.mesh.vertices);

    const AssetTree arm = read_tree(assets / "robots/sample_arm/arm.urdf").value();
    EXPECT_NE(bake(arm, TreePose::at_joints(arm, std::vector(arm.joints.size(), 0.01))).value().mesh.vertices,
              bake(arm, TreePose::at_rest(arm)).value().mesh.vertices);

    const Result<AssetPtr> missing = load_asset(assets / "missing.obj");
    ASSERT_FALSE(missing);
    EXPECT_NE(missing.error().message.find("missing.obj"), std::string::npos);
}

TEST(ReleasedLibrary, Hitboxes) {
    const AssetPtr figure = load_asset(assets / "models/figure.glb").value();
    const Rig& rig = *figure->rig();
    EXPECT_TRUE(rig.find_bone("head"));
    const Physique physique = Physique::of(figure->rig()).value();
    const ColliderPtr hitboxes = fit_hitboxes(physique, {.effort = 0.1}).value();
    EXPECT_GT(prove_hitboxes(physique, *hitboxes).value().score.agreement, 0.5);

    World world(hitboxes);
    const double standing = raycast(world, down).value().distance;
    const Poser poser = rig.motions_of(*hitboxes);
    world.move_parts(0, poser.pose({rig.find_clip("Crouch").value(), 1.2}), Vec3(0));
    EXPECT_GT(raycast(world, down).value().distance, standing + 0.1);
}

TEST(ReleasedLibrary, FitsChecksAndColliderFiles) {
    const ColliderPtr model = load_asset(assets / "models/props/crate.obj").value()->surface();
    const ColliderPtr collider = fit_to_goal(model, {.purpose = FitPurpose::contact}).value().collider;
    EXPECT_TRUE(check_contact(model, collider).passes());
    EXPECT_EQ(parse_collider(collider_text(*collider)).value()->parts().size(), collider->parts().size());

    const ColliderPtr cube = make_collider({MeshShape(surface_mesh(Box{Vec3(0), Vec3(0.5)}))});
    EXPECT_TRUE(fit_to_goal(cube, {.purpose = FitPurpose::shots}, {.agreement = 0.9}).value().meets_goal);
}

TEST(ReleasedLibrary, ScenesAndExports) {
    const auto house = assets / "models/house.obj";
    const auto split = load_split_model(house).value();
    Scene scene;
    for (const auto& [id, object] : objects_of(*split, 0)) EXPECT_EQ(scene.add(object.value()), id);
    EXPECT_GT(scene.size(), 1U);
    EXPECT_TRUE(raycast(collider_world(scene), down));
    AssetStore store;
    store.put(split->source(), {.split = load_split_model(assets / "models/chair.obj").value()});
    EXPECT_FALSE(store.update(scene).changes.empty());

    const auto folder = std::filesystem::temp_directory_path() / fmt::format("hitlab-{:x}", std::random_device()());
    create_directories(folder);
    EXPECT_TRUE(save_scene(scene, std::nullopt, folder / "scene.json"));
    EXPECT_EQ(load_target(folder / "scene.json").value().scene.size(), scene.size());
    const auto godot = std::ranges::find(export_formats(), "godot", &ExportFormat::name);
    ASSERT_NE(godot, export_formats().end());
    EXPECT_TRUE(export_collider(*floor_slab(), *godot, folder / "floor.tscn"));
    EXPECT_TRUE(export_scene(scene, scene.all(), *godot, folder / "house.tscn"));
    EXPECT_TRUE(exists(folder / "floor.tscn") && exists(folder / "house.tscn"));
    remove_all(folder);
}

TEST(ReleasedLibrary, CharacterController) {
    const World world(floor_slab());
    const CharacterController controller(world, {});
    const auto start = controller.drop_at({-1, 1, 0}, [](ObjectId) { return "floor"; }).value();
    EXPECT_NEAR(find_route(controller, start, {1, 0, 0}).value().length(), 2, 0.1);
    // The player can fall off the slab's edges.
    EXPECT_FALSE(check_level(controller, world, Reach::from(controller, start).value()).value().empty());
}

TEST(ReleasedLibrary, GeodesicsThrowsAndRigidBodies) {
    const auto cube = Surface::of(surface_mesh(Box{Vec3(0), Vec3(0.5)})).value();
    EXPECT_NEAR(shortest_path(cube, cube.snap({0, 0.5, 0}), cube.snap({0.5, 0, 0})).value().length, 1, tolerance);
    EXPECT_NEAR(fly(World(floor_slab()), {0, 1, 0}, {1, 0, 0}, {.radius = 0.1}).value().end().y, 0.1, 1e-3);

    const Scene scene = parse_scene(R"({"objects": [{"model": "sphere", "position": [0, 9, 0]}]})", {}).value().scene;
    ASSERT_FALSE(physics_engines().empty());
    for (const auto& engine : physics_engines()) {
        SimulationOptions options;
        options.engine = &engine;
        Simulation simulation(bodies_of(scene), options);
        for (int step = 0; step < 60; ++step) simulation.step();
        EXPECT_LT(simulation.poses().at(0).second.offset.y, 8) << engine.name;
    }
}

}  // namespace
