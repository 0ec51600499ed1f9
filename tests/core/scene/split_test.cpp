#include "core/dynamics/simulation.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/spawner.hpp"
#include "tests/support/gltf_builder.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Returns the name and the height of what a ray from above hits. The name is empty for a miss.
std::pair<std::string, double> top_at(const Scene& scene, double x, double z = 0) {
    const std::optional<Hit> hit = raycast(collider_world(scene), {{x, 100, z}, {0, -1, 0}});
    return hit ? std::pair(scene[hit->object].name, std::round(hit->point.y * 1e5) / 1e5)
               : std::pair(std::string(), 0.0);
}

std::pair<std::string, double> named_at(const char* name, double height) {
    return {name, height};
}

ObjectId id_named(const Scene& scene, std::string_view name) {
    const std::vector<ObjectId> ids = scene.all();
    const auto found = std::ranges::find_if(ids, [&](ObjectId id) { return scene[id].name == name; });
    return found == ids.end() ? no_object : *found;
}

void change_named(Scene& scene, std::string_view name, const std::function<void(Object&)>& change) {
    const ObjectId id = id_named(scene, name);
    Object object = scene[id];
    change(object);
    scene.replace(id, std::move(object));
}

void apply_to(Scene& scene, ObjectChanges&& changes) {
    for (auto& [id, object] : changes) scene.replace(id, std::move(object));
}

TEST(SplitModel, ItsObjectsAreHitWhereTheWholeModelIs) {
    const ScratchFolder scratch;
    Random random(5);
    for (int round = 0; round < 12; ++round) {
        GltfBuilder file;
        const int mesh = file.add_mesh(box_mesh(Box{{0.3, 0.1, 0}, {0.5, 0.3, 0.2}}));
        for (int node = 0; node < 8; ++node) {
            const Vec3 scale = (Vec3(1) + random.in_ball(0.5)) * Vec3(1, node % 3 == 0 ? -1 : 1, 1);
            const Vec3 lean = random.in_ball(0.6);
            // A matrix wins over the other members, and this one shears.
            const std::string matrix = fmt::format(R"(, "matrix": [1, {}, 0, 0, 0, 1, {}, 0, {}, 0, 1, 0, 1, 0, 0, 1])",
                                                   lean.x, lean.y, lean.z);
            file.add_node("n", mesh, {random.in_ball(1.5), random.rotation(), scale},
                          node % 4 == 0 ? std::vector<int>() : std::vector{node - 1}, node % 5 == 2 ? matrix : "");
        }
        // As Blender writes an FBX: turned a quarter, and a hundred times as large.
        if (round % 2 == 1)
            file.add_node("all", -1, {Vec3(0), angleAxis(-pi / 2, Vec3(1, 0, 0)), Vec3(100)}, std::vector(file.tops));
        const Path path = scratch.write("tangle.glb", file.glb());
        const ImportOptions import{round % 3 == 0 ? 1 : 0.0254, static_cast<UpAxis>((round + 1) % 3)};
        const World whole = collider_world(must(load_target(path, {.import = import})).scene);
        const Scene split = must(load_target(path, {.import = import, .split = true})).scene;
        const World reopened =
            collider_world(must(parse_scene(scene_text(split, {}, scratch.path), scratch.path)).scene);
        const double size = whole.bounds().diagonal();
        int hits = 0;
        for (int i = 0; i < 300; ++i) {
            const Vec3 from = whole.bounds().center() + random.in_ball(size);
            const Ray ray{from, whole.bounds().center() + random.in_ball(size / 4) - from};
            const double expected = raycast(whole, ray).value_or(Hit{-1}).distance;
            ASSERT_NEAR(raycast(reopened, ray).value_or(Hit{-1}).distance, expected, 1e-9 * size) << round;
            hits += static_cast<int>(expected > 0);
        }
        EXPECT_GT(hits, 20);
    }
}

TEST(SplitModel, MeshesStandUprightAtTheirTrueSizeAndAreShared) {
    const ScratchFolder scratch;
    GltfBuilder file;
    const int post = file.add_mesh(box_mesh(Aabb{Vec3(0), {100, 100, 3000}}));
    for (const double x : {0, 5})
        file.add_node("post", post, {{x, 0, 0}, angleAxis(-pi / 2, Vec3(1, 0, 0)), Vec3(0.001)});
    const Scene scene =
        must(load_target(scratch.write("fence.glb", file.glb()), {.collider = ColliderKind::hull, .split = true}))
            .scene;
    EXPECT_TRUE(close(scene[1].model->bounds().size(), {0.1, 3, 0.1}));
    EXPECT_TRUE(close(scene[2].transform.scale, Vec3(1)));
    EXPECT_EQ(scene[1].model, scene[2].model);
    EXPECT_EQ(scene[1].collider.shape, scene[2].collider.shape);
    EXPECT_TRUE(std::ranges::none_of(bodies_of(scene), &Body::moves));
}

TEST(SplitModel, MeshesNamedAsCollidersBecomeTheirNodes) {
    const ScratchFolder scratch;
    GltfBuilder file;
    const int cube = file.add_mesh(cube_of(1));
    const int ball = file.add_mesh(sphere_mesh({Vec3(0), 0.5}));
    file.add_node("UCX_table_01", cube, {{0, 3, 0}});
    file.add_node("table", ball);
    file.add_node("UBX_table_02", cube, {{0, 0, 4}});
    file.add_node("table_01x", ball, {{5, 0, 0}});
    file.add_node("crate", ball, {{10, 0, 0}, no_rotation, Vec3(2)}, {file.add_node("lid-colonly", cube, {{0, 1, 0}})});
    file.add_node("fence-convcolonly", cube, {{15, 0, 0}});
    file.add_node("rock-col", cube, {{20, 0, 0}});
    file.add_node("rock_LOD1", cube, {{25, 0, 0}});
    const Scene scene = must(load_target(scratch.write("yard.glb", file.glb()), {.split = true})).scene;

    EXPECT_EQ(top_at(scene, 0.45, 0.45), named_at("table", 3.5));
    EXPECT_EQ(top_at(scene, 0, 4), named_at("table", 0.5));
    EXPECT_EQ(each_name(*scene[id_named(scene, "table")].collider.shape),
              (std::vector<std::string>{"UCX_table_01", "UBX_table_02"}));
    EXPECT_EQ(top_at(scene, 5.45, 0.45), named_at("", 0));
    EXPECT_EQ(top_at(scene, 10.9, 0.9), named_at("crate", 3));
    EXPECT_EQ(top_at(scene, 15), named_at("fence-convcolonly", 0.5));
    EXPECT_FALSE(scene[id_named(scene, "fence-convcolonly")].model);
    EXPECT_EQ(top_at(scene, 20), named_at("rock-col", 0.5));
    EXPECT_EQ(top_at(scene, 25), named_at("", 0));
    EXPECT_EQ(scene.size(), 6U);
}

/// A barrel with a sphere, a lid whose hull is another node's mesh, a trigger without a mesh, and a flag without
/// colliders.
AssetTree yard_with_bodies(double barrel_mass) {
    AssetTree tree{.meshes = {{"cube", Model::of(cube_of(1))}}, .declared = {0.5}, .collides_by_meshes = false};
    tree.nodes = {
        {.name = "barrel",
         .mesh = 0,
         .layer = 3,
         .colliders = {Part{Sphere{{0, 4, 0}, 2}, "ball"}},
         .body = {BodyType::moving, barrel_mass}},
        {.name = "lid", .place = {{{10, 0, 0}}}, .mesh = 0, .colliders = {MeshCollider{2, MeshColliderType::hull}}},
        {.name = "outline", .place = {{{10, 6, 0}}}, .mesh = 0, .role = NodeRole::collision},
        {.name = "zone", .place = {{{20, 0, 0}}}, .colliders = {Part{unit_cube}}, .body = {BodyType::trigger}},
        {.name = "UCX_flag", .place = {{{30, 0, 0}}}, .mesh = 0}};
    return tree;
}

TEST(SplitModel, ObjectsTakeCollidersBodiesAndLayersFromTheirNodes) {
    const AssetSource source{"yard", "/models/yard.glb"};
    must(check(yard_with_bodies(12)));
    Scene scene;
    apply_to(scene, objects_of(*must(SplitModel::of(source, yard_with_bodies(12))), 0));
    const auto object = [&](const char* name) { return scene[id_named(scene, name)]; };
    EXPECT_EQ(scene.size(), 5U);
    EXPECT_EQ(top_at(scene, 0), named_at("barrel", 3));
    EXPECT_EQ(top_at(scene, 5), named_at("lid", 3.25));
    EXPECT_EQ(each_name(*object("barrel").collider.shape), std::vector<std::string>{"ball"});
    EXPECT_EQ(object("barrel").body, (BodyDef{BodyType::moving, 12}));
    EXPECT_EQ(object("barrel").layer, 3);
    EXPECT_EQ(object("lid").body.type, BodyType::fixed);
    EXPECT_TRUE(object("zone").is_trigger() && object("zone").collider.shape);
    // The splitter reads nothing into names.
    EXPECT_TRUE(object("UCX_flag").model && !object("UCX_flag").collider.shape);

    // What comes from the file is not saved, and follows the file. The user's edits stay.
    change_named(scene, "barrel", [](Object& barrel) { barrel.layer = 0; });
    const std::string text = scene_text(scene, {}, "/models");
    EXPECT_EQ(text.find("body"), std::string::npos);
    EXPECT_NE(text.find(R"("layer": 0)"), std::string::npos);
    scene = must(parse_scene(text, "/models", {.keeps_missing_models = true})).scene;
    AssetStore store;
    const AssetSource named = *file_of(scene[0]);
    store.put(named, {.split = must(SplitModel::of(source, yard_with_bodies(20)))});
    apply_to(scene, store.update(scene).changes);
    EXPECT_EQ(object("barrel").body, (BodyDef{BodyType::moving, 20}));
    EXPECT_EQ(object("barrel").layer, 0);

    AssetTree broken = yard_with_bodies(12);
    broken.nodes[2].mesh = -1;
    EXPECT_TRUE(fails_with(check(broken), "node \"lid\": the mesh of its collider is missing"));
}

TEST(SplitModel, TheGroupsOfAnObjAreItsNodes) {
    const ScratchFolder scratch;
    const std::string points = "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 2 1 0\nv 2 1 1\nv 3 1 0\nv 4 2 0\nv 4 2 1\nv 5 2 0\n";
    scratch.write("steps.obj", points + "f 1 2 3\no middle\nf 4 5 6\ng top\nf 7 8 9\n");
    const Path path =
        scratch.write("scene.json", R"({"objects": [{"model": "steps.obj", "position": [0, 10, 0], "layer": 3}]})");
    const Scene scene = must(load_target(path, {.split = true})).scene;
    EXPECT_EQ(top_at(scene, 0.2, 0.2), named_at("steps", 10));
    EXPECT_EQ(top_at(scene, 2.2, 0.2), named_at("middle", 11));
    EXPECT_EQ(top_at(scene, 4.2, 0.2), named_at("top", 12));
    EXPECT_EQ(scene[id_named(scene, "top")].layer, 3);
    EXPECT_NE(scene_text(must(load_target(path)).scene, {}, "/").find("\"version\": 1"), std::string::npos);
}

/// A row of cubes along X, five apart, each with a name.
std::string row_of(const std::vector<std::string>& names, double size = 1, double height = 0) {
    GltfBuilder file;
    const int cube = file.add_mesh(cube_of(size));
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) file.add_node(names[i], cube, {{5.0 * static_cast<double>(i), height, 0}});
    }
    return file.glb();
}

/// The parameter is whether the scene is saved and opened again, or stays open, while its file changes.
class ChangingFile : public ::testing::TestWithParam<bool> {
protected:
    void open(const std::string& bytes) {
        scene = must(load_target(scratch.write("level.glb", bytes), {.split = true})).scene;
    }

    std::vector<std::string> change_to(const std::string& bytes) {
        const std::string saved = scene_text(scene, {}, scratch.path);
        const Path path = scratch.write("level.glb", bytes);
        last_write_time(path, last_write_time(path) + std::chrono::seconds(++changes_));
        if (GetParam()) {
            LoadedScene loaded = must(parse_scene(saved, scratch.path));
            scene = std::move(loaded.scene);
            return loaded.warnings;
        }
        const SplitModelPtr file = must(load_split_model(path));
        AssetStore store;
        store.put(file->source(), {.split = file});
        AssetUpdate update = store.update(scene);
        apply_to(scene, std::move(update.changes));
        EXPECT_TRUE(store.update(scene).changes.empty());
        return update.reports;
    }

    const ScratchFolder scratch;
    Scene scene;

private:
    int changes_ = 0;
};

TEST_P(ChangingFile, EditsStayWithTheirNodesAndAllElseFollows) {
    open(row_of({"plain", "moved", "boxed", "deleted", "hidden", "dropped"}));
    change_named(scene, "moved", [](Object& object) { object.transform.position = Vec3(0, 0, 50); });
    change_named(scene, "boxed", [](Object& object) {
        object.collider = {ColliderKind::box, must(object.model->collider(ColliderKind::box))};
        object.name = "renamed";
    });
    change_named(scene, "hidden", [](Object& object) { object.hidden = true; });
    apply_to(scene, removal_of(scene, std::array{id_named(scene, "deleted")}));

    // All are twice the size, higher and in another order. One is new, and one that had no edit is gone.
    EXPECT_TRUE(change_to(row_of({"new", "hidden", "deleted", "boxed", "moved", "plain"}, 2, 7)).empty());
    EXPECT_EQ(top_at(scene, 0), named_at("new", 8));
    EXPECT_EQ(top_at(scene, 5), named_at("", 0));
    EXPECT_EQ(top_at(scene, 10), named_at("", 0));
    EXPECT_EQ(top_at(scene, 15), named_at("renamed", 8));
    EXPECT_EQ(scene[id_named(scene, "renamed")].collider.kind, ColliderKind::box);
    EXPECT_EQ(top_at(scene, 0, 50), named_at("moved", 1));
    EXPECT_EQ(top_at(scene, 25), named_at("plain", 8));
    EXPECT_EQ(id_named(scene, "dropped"), no_object);
}

TEST_P(ChangingFile, EditsOfANodeThatIsGoneAreReportedKeptAndApplyWhenItIsBack) {
    open(row_of({"wall", "crate"}));
    change_named(scene, "crate", [](Object& object) {
        object.collider = {std::nullopt, make_collider({Sphere{Vec3(0), 2}})};
    });
    for (int time = 0; time < 2; ++time) {
        EXPECT_NE(change_to(row_of({"wall"})).at(0).find("level.glb no longer has the node crate"), std::string::npos);
        EXPECT_EQ(top_at(scene, 5), named_at("crate", 2));
        EXPECT_FALSE(scene[id_named(scene, "crate")].model);
    }
    EXPECT_TRUE(change_to(row_of({"wall", "", "crate"})).empty());
    EXPECT_EQ(top_at(scene, 10), named_at("crate", 2));
    EXPECT_EQ(scene.size(), 3U);
}

TEST_P(ChangingFile, NamesakesAreToldApartByTheirParents) {
    const auto rooms = [](const std::vector<std::pair<const char*, double>>& list) {
        GltfBuilder file;
        const int cube = file.add_mesh(cube_of(1));
        for (const auto& [name, x] : list) file.add_node(name, -1, {{x, 0, 0}}, {file.add_node("door", cube)});
        return file.glb();
    };
    open(rooms({{"hall", 0}, {"cellar", 5}}));
    Object cellar_door = scene[scene.children(id_named(scene, "cellar")).at(0)];
    cellar_door.name = "trapdoor";
    scene.replace(scene.children(id_named(scene, "cellar")).at(0), cellar_door);

    change_to(rooms({{"attic", 10}, {"cellar", 5}, {"hall", 0}}));
    EXPECT_EQ(top_at(scene, 5), named_at("trapdoor", 0.5));
    EXPECT_EQ(top_at(scene, 10), named_at("door", 0.5));
    // The only door that is left is not the one that was edited.
    EXPECT_EQ(change_to(rooms({{"hall", 0}})).size(), 1U);
    EXPECT_EQ(top_at(scene, 0), named_at("door", 0.5));
    EXPECT_TRUE(change_to(rooms({{"cellar", 5}})).empty());
    EXPECT_EQ(top_at(scene, 5), named_at("trapdoor", 0.5));
    EXPECT_EQ(top_at(scene, 0), named_at("", 0));
    EXPECT_EQ(collider_world(scene).size(), 1U);
}

TEST_P(ChangingFile, ANodeFollowsToAnotherParentAndSpawnedCopiesGetTheNewMesh) {
    open(row_of({"cart", "load"}));
    for (Object& copy : must(spawn({.prefabs = {scene[1].model},
                        .count = 1,
                        .layout = SpawnLayout::line,
                        .spacing = 40,
                        .random_rotation = false})))
        scene.add(std::move(copy));
    GltfBuilder file;
    const int cube = file.add_mesh(cube_of(2));
    file.add_node("cart", cube, {{20, 0, 0}}, {file.add_node("load", cube, {{0, 2, 0}})});
    change_to(file.glb());
    EXPECT_EQ(top_at(scene, 20), named_at("load", 3));
    EXPECT_EQ(scene[id_named(scene, "load")].parent, id_named(scene, "cart"));
    EXPECT_EQ(top_at(scene, 0, 40), named_at("cart[0]", 1));
}

INSTANTIATE_TEST_SUITE_P(OpenOrSaved, ChangingFile, ::testing::Bool());

TEST(SceneFile, VersionTwoOpensAndSurvivesItsModelGoingMissing) {
    const ScratchFolder scratch;
    const std::string text = must(read_text(source_folder / "tests/fixtures/scene_v2.json"));
    EXPECT_TRUE(fails_with(parse_scene(text, scratch.path), "row.glb"));
    const std::string blind =
        scene_text(must(parse_scene(text, scratch.path, {.keeps_missing_models = true})).scene, {}, scratch.path);

    scratch.write("row.glb", row_of({"plain", "moved", "boxed", "deleted", "unlisted"}));
    for (const std::string& version : {text, blind}) {
        const LoadedScene loaded = must(parse_scene(version, scratch.path));
        EXPECT_TRUE(loaded.warnings.empty());
        EXPECT_EQ(top_at(loaded.scene, 0), named_at("plain", 1.5));
        EXPECT_EQ(top_at(loaded.scene, 0, 50), named_at("moved", 1.5));
        EXPECT_EQ(top_at(loaded.scene, 10), named_at("drum", 4));
        EXPECT_EQ(top_at(loaded.scene, 15), named_at("", 0));
        EXPECT_EQ(top_at(loaded.scene, 20), named_at("unlisted", 1.5));
        EXPECT_EQ(top_at(loaded.scene, -9), named_at("alone", 0.5));
    }
    EXPECT_TRUE(fails_with(parse_scene(R"({"objects": [{"node": "a"}]})", ""), "only a node below a split model"));
    EXPECT_TRUE(fails_with(parse_scene(R"({"objects": [{"model": "cube", "split": true}]})", ""), "has no nodes"));
}

TEST(SceneFile, InVersionOneTheFieldsOfVersionTwoAreAUsersOwn) {
    const Scene scene =
        must(parse_scene(R"({"version": 1, "objects": [{"model": "cube", "node": 7, "split": "later"}]})", "")).scene;
    EXPECT_EQ(top_at(scene, 0), named_at("cube", 0.5));
    for (const char* kept : {"\"version\": 1", "\"node\"", "\"later\""})
        EXPECT_NE(scene_text(scene, {}, "/").find(kept), std::string::npos) << kept;
}

TEST(SplitModel, TheDungeonIs32ObjectsOver12MeshesInBothFormats) {
    SKIP_WITHOUT_DATA();
    const Scene glb = must(load_target(data_folder() / "models/levels/dungeon.glb", {.split = true})).scene;
    const Scene fbx = must(load_target(data_folder() / "models/levels/dungeon.fbx", {.split = true})).scene;
    EXPECT_EQ(glb.subtrees(glb.children(0)).size(), 32U);
    EXPECT_EQ(glb.assets().size(), 12U);
    EXPECT_EQ(fbx.assets().size(), 12U);
    for (const ObjectId id : glb.children(0)) {
        const Object& twin = fbx[id_named(fbx, glb[id].name)];
        EXPECT_TRUE(close(twin.model->bounds().max, glb[id].model->bounds().max, 1e-5)) << twin.name;
        EXPECT_TRUE(close(twin.transform.affine()({1, 2, 3}), glb[id].transform.affine()({1, 2, 3}), 1e-5))
            << twin.name;
    }
}

}  // namespace
}  // namespace hitlab::test
