#include "core/scene/own_colliders.hpp"

#include "core/asset/bake.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/random.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/split.hpp"
#include "core/scene/stage.hpp"
#include "tests/support/gltf_builder.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

Scene scene_as_one_object(AssetTree tree) {
    Model model = must(bake(tree, TreePose::at_rest(tree)));
    OwnColliders own = must(own_colliders(tree));
    const RigPtr rig = Rig::is_needed_for(tree) ? std::make_shared<Rig>(tree, model.mesh) : nullptr;
    Scene scene;
    scene.add(Object::of(std::make_shared<Asset>(AssetSource{"a", "/a.glb"}, std::move(model), rig, std::move(own))));
    return scene;
}

std::string rigid_ball(double size) {
    GltfBuilder file;
    file.add_node("ball-rigid", file.add_mesh(cube_of(size)));
    return file.glb();
}

/// Returns nodes with all kinds of names, parts and bodies, under turned, stretched and mirrored parents.
AssetTree random_named_tree(Random& random) {
    constexpr std::array<std::string_view, 14> names{"a",       "b",         "UCX_a",         "UBX_b",   "k:USP_a",
                                                     "a-col",   "b-colonly", "c-convcolonly", "d-rigid", "e-noimp",
                                                     "f_wheel", "g-navmesh", "h-vehicle",     "a_LOD1"};
    Mesh dented = box_mesh(Box{Vec3(0), Vec3(0.3, 0.5, 0.8)});
    dented.vertices[0] *= 0.3;
    AssetTree tree{.meshes = {{"", Model::of(dented)}, {"", Model::of(box_mesh(Box{Vec3(0), Vec3(0.7, 0.2, 0.4)}))}},
                   .declared = {0.5},
                   .collides_by_meshes = random.uniform(0, 1) < 0.7};
    const auto index_below = [&](int count) { return static_cast<int>(random.uniform(0, count)); };
    for (int i = 0; i < 12; ++i) {
        AssetNode node{.name = std::string(names[i == 0 ? 0 : index_below(names.size())]),
                       .parent = index_below(i + 1) - 1};
        node.mesh = node.name == "UBX_b" ? 1 : 0;
        const double size = random.uniform(0.7, 1.3);
        node.place.transform = {random.direction() * 1.5, random.rotation(),
                                Vec3(size, size, i % 3 == 0 ? -size : size)};
        if (i % 4 == 3) node.colliders = {Part{Capsule{{0, 0, 0}, {0, 1, 0}, 0.3}}, Part{unit_cube}};
        if (i == 7) node.body.type = BodyType::trigger;
        if (i == 5) node.role = NodeRole::hidden;
        if (i == 11) node.place.transform.scale.x *= 2;
        tree.nodes.push_back(std::move(node));
    }
    apply_naming_conventions(tree);
    return tree;
}

TEST(OwnColliders, AModelIsHitTheSameSplitOrWhole) {
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 60; ++round) {
        const AssetTree tree = random_named_tree(random);
        Scene split;
        for (auto& [id, object] : objects_of(*must(SplitModel::of({"a", "/a.glb"}, tree)), 0))
            split.replace(id, object);
        const World nodes = collider_world(split);
        const World whole = collider_world(scene_as_one_object(tree));
        for (int i = 0; i < 200; ++i) {
            const Vec3 direction = random.direction();
            const Ray ray{random.direction() - 20.0 * direction, direction};
            const std::optional<Hit> expected = raycast(nodes, ray);
            const std::optional<Hit> actual = raycast(whole, ray);
            ASSERT_EQ(actual.has_value(), expected.has_value()) << round;
            if (!actual || !expected) continue;
            ASSERT_NEAR(actual->distance, expected->distance, 1e-6) << round;
            ++hits;
        }
    }
    EXPECT_GT(hits, 2000);
}

TEST(OwnColliders, OnlyALoneBodyReachesTheObject) {
    const BodyDef barrel{BodyType::moving, 12};
    AssetTree tree{.meshes = {{"", Model::of(cube_of(1))}}, .collides_by_meshes = false};
    tree.nodes = {{.name = "barrel", .mesh = 0, .body = barrel},
                  {.name = "shape", .parent = 0, .layer = 3, .colliders = {Part{unit_cube}}},
                  {.name = "zone", .colliders = {Part{Sphere{Vec3(0), 5}}}, .body = {BodyType::trigger}}};
    const Object lone = scene_as_one_object(tree)[0];
    EXPECT_EQ(lone.body, barrel);
    EXPECT_EQ(lone.layer, 3);
    EXPECT_EQ(lone.collider.description(), "box");

    tree.nodes.push_back({.name = "other", .colliders = {Part{unit_cube}}, .body = barrel});
    EXPECT_EQ(scene_as_one_object(tree)[0].body, BodyDef{});
    tree.nodes = {{.mesh = 0}, tree.nodes[2]};
    const Object zone = scene_as_one_object(tree)[0];
    EXPECT_TRUE(zone.is_trigger());
    EXPECT_EQ(zone.collider.description(), "sphere");
}

TEST(OwnColliders, PartsOnBonesAndTheDrawnRestFollowAClip) {
    AssetTree tree{.meshes = {{"", Model::of(cube_of(1))}}, .skins = {{{{0, {}}}}}};
    for (std::uint32_t vertex = 0; vertex < tree.meshes[0].model.mesh.vertices.size(); ++vertex)
        tree.meshes[0].influences.push_back({vertex, 0, 1});
    tree.nodes = {{.name = "hip"},
                  {.name = "skin", .mesh = 0, .skin = 0},
                  {.parent = 0, .colliders = {Part{Sphere{{3, 0, 0}, 1}}}, .body = {BodyType::trigger}}};
    tree.clips = {{"rise", 1, {{.node = 0, .times = {0, 1}, .values = {0, 0, 0, 0, 4, 0}}}}};
    Scene scene = scene_as_one_object(tree);
    Object figure = scene[0];
    EXPECT_EQ(figure.collider.shape->parts()[0].bone, "hip");
    figure.animation = {"rise", 0.5};
    scene.replace(0, figure);
    const auto top = [](const World& world, double x) {
        return raycast(world, {{x, 10, 0}, {0, -1, 0}}).value_or(Hit{}).point.y;
    };
    EXPECT_NEAR(top(collider_world(scene), 0.1), 2.5, 1e-6);
    EXPECT_NEAR(top(collider_world(scene), 3), 3, 1e-6);
    Stage stage(scene);
    stage.show_time(0.25);
    EXPECT_NEAR(top(stage.colliders(), 0.1), 3.5, 1e-6);
    EXPECT_NEAR(top(stage.colliders(), 3), 4, 1e-6);
}

TEST(OwnColliders, ASavedSceneFollowsTheFileAndKeepsWhatWasChosen) {
    const ScratchFolder scratch;
    scratch.write("ball.glb", rigid_ball(2));
    const Path path = scratch.write("scene.json", R"({"objects": [{"model": "ball.glb"},
        {"model": "ball.glb", "collider": "box"}, {"model": "ball.glb", "body": {}, "layer": 3}]})");
    must(save_scene(must(load_target(path)).scene, std::nullopt, path));
    scratch.write("ball.glb", rigid_ball(4));

    const Scene scene = must(load_target(path)).scene;
    EXPECT_TRUE(scene[0].has_own_colliders());
    EXPECT_NEAR(scene[0].collider.shape->bounds().max.y, 2, 1e-9);
    EXPECT_EQ(scene[0].body.type, BodyType::moving);
    EXPECT_EQ(scene[1].collider.kind, ColliderKind::box);
    EXPECT_TRUE(scene[2].has_own_colliders());
    EXPECT_EQ(scene[2].body, BodyDef{});
    EXPECT_EQ(scene[2].layer, 3);
    EXPECT_GT(must(load_target(path, {.split = true})).scene.size(), scene.size());
}

TEST(OwnColliders, TheyFollowAReloadASplitAndAJoin) {
    const ScratchFolder scratch;
    const Path path = scratch.write("ball.glb", rigid_ball(2));
    Scene scene = must(load_target(path)).scene;
    EXPECT_EQ(scene[0].body.type, BodyType::moving);
    EXPECT_EQ(scene[0].collider.description(), "hull");

    const AssetPtr larger = must(load_asset(scratch.write("ball.glb", rigid_ball(4))));
    scene.replace(0, with_model(scene, std::array{ObjectId{0}}, larger).front().second);
    EXPECT_NEAR(scene[0].collider.shape->bounds().max.y, 2, 1e-9);
    EXPECT_EQ(own_collider_of(scene[0]), scene[0].collider);

    for (auto& [id, object] : must(split_object(scene, 0, *must(load_split_model(path))))) scene.replace(id, object);
    EXPECT_EQ(bodies_of(scene).size(), 1U);
    const ObjectChanges joined = joined_object(scene, 1, larger);
    for (const auto& [id, object] : joined) scene.replace(id, object);
    EXPECT_TRUE(scene[joined.front().first].has_own_colliders());
    EXPECT_EQ(scene[joined.front().first].body.type, BodyType::moving);
}

}  // namespace
}  // namespace hitlab::test
