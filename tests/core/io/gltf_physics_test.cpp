#include "core/asset/rig.hpp"
#include "core/convert/export.hpp"
#include "core/io/models/gltf/gltf_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/split.hpp"
#include "tests/support/gltf_builder.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Returns the members of a node that has one extension.
std::string with_extension(std::string_view name, std::string_view members) {
    return fmt::format(R"(, "extensions": {{"{}": {{{}}}}})", name, members);
}

std::string khr_node(std::string_view members) {
    return with_extension("KHR_physics_rigid_bodies", members);
}

std::string khr_collider(std::string_view geometry, std::string_view more = {}) {
    return khr_node(fmt::format(R"("collider": {{"geometry": {{{}}}{}}})", geometry, more));
}

/// Returns a file with these shapes, a unit cube as mesh 0, and a node 0 called "drawn" that shows it.
GltfBuilder file_with_shapes(std::string_view extension, std::string_view shapes, std::string_view lists = {}) {
    GltfBuilder file;
    file.more = fmt::format(R"("extensions": {{"{}": {{"shapes": [{}]}}, "KHR_physics_rigid_bodies": {{{}}}}},)",
                            extension, shapes, lists);
    file.add_node("drawn", file.add_mesh(cube_of(1)));
    return file;
}

GltfBuilder khr_file(std::string_view shapes, std::string_view lists = {}) {
    return file_with_shapes("KHR_implicit_shapes", shapes, lists);
}

SplitModelPtr split_gltf(std::string_view bytes) {
    return must(SplitModel::of({}, must(must(parse_gltf(bytes)))));
}

const FileNode& node_named(const SplitModelPtr& file, std::string_view name) {
    const auto found = std::ranges::find(file->nodes(), name, &FileNode::name);
    if (found == file->nodes().end()) throw std::runtime_error(fmt::format("no node is called {}", name));
    return *found;
}

/// Returns a node's parts in world space.
std::vector<Part> placed_parts(const FileNode& node) {
    Affine world;
    for (const FileNode* above = &node; above; above = above->parent) world = above->transform.affine() * world;
    return node.collider.shape ? transformed(*node.collider.shape, world)->parts() : std::vector<Part>();
}

::testing::AssertionResult spans(const Part& part, ShapeType type, const Vec3& center, const Vec3& size) {
    if (type_of(part) != type) return ::testing::AssertionFailure() << "it is a " << type_name(part);
    const Aabb box = bounds(part.shape);
    const ::testing::AssertionResult is_centered = close(box.center(), center, 1e-6);
    return is_centered ? close(box.size(), size, 1e-6) : is_centered;
}

Part only_part(const GltfBuilder& file, std::string_view node) {
    const std::vector<Part> parts = placed_parts(node_named(split_gltf(file.glb()), node));
    EXPECT_EQ(parts.size(), 1U);
    return parts.at(0);
}

TEST(GltfPhysics, EachDialectHasItsOwnSizesAndDefaults) {
    struct Case {
        std::string_view extension, shape;
        ShapeType type;
        Vec3 size;
    };
    using enum ShapeType;
    constexpr std::string_view khr = "KHR_implicit_shapes", draft = "KHR_collision_shapes", omi = "OMI_physics_shape",
                               old = "OMI_collider";
    for (const auto& [extension, shape, type, size] : std::vector<Case>{
             {khr, R"("type": "box", "box": {})", box, {1, 1, 1}},
             {khr, R"("type": "sphere", "sphere": {"radius": 2})", sphere, {4, 4, 4}},
             {khr, R"("type": "capsule")", capsule, {0.5, 1, 0.5}},
             {khr, R"("type": "cylinder")", cylinder, {0.5, 0.5, 0.5}},
             {khr, R"("type": "cylinder", "cylinder": {"height": 3, "radiusTop": 0})", hull, {0.5, 3, 0.5}},
             {khr, R"("type": "plane", "plane": {"sizeX": 2, "sizeZ": 3})", mesh, {2, 0, 3}},
             {khr, R"("type": "plane")", mesh, {100, 0, 100}},
             {draft, R"("type": "convex", "convex": {"mesh": 0})", hull, {1, 1, 1}},
             {omi, R"("type": "capsule")", capsule, {1, 2, 1}},
             {omi, R"("type": "capsule", "capsule": {"height": 3, "radius": 1})", capsule, {2, 3, 2}},
             {omi, R"("type": "capsule", "capsule": {"height": 3, "radiusTop": 0.5})", capsule, {1, 4, 1}},
             {omi, R"("type": "cylinder")", cylinder, {1, 2, 1}},
             {omi, R"("type": "trimesh", "trimesh": {"mesh": 0})", mesh, {1, 1, 1}},
             {old, R"("type": "capsule", "height": 3)", capsule, {1, 3, 1}},
             {old, R"("type": "hull", "mesh": 0)", hull, {1, 1, 1}}}) {
        GltfBuilder file = file_with_shapes(extension, fmt::format("{{{}}}", shape));
        std::string members = khr_collider(R"("shape": 0)");
        if (extension == draft) members = with_extension("KHR_rigid_bodies", R"("collider": {"shape": 0})");
        if (extension == omi) members = with_extension("OMI_physics_body", R"("collider": {"shape": 0})");
        if (extension == old) members = with_extension(old, shape);
        file.add_node("solid", -1, {{1, 2, 3}}, {}, members);
        EXPECT_TRUE(spans(only_part(file, "solid"), type, {1, 2, 3}, size)) << extension << " " << shape;
        EXPECT_FALSE(node_named(split_gltf(file.glb()), "drawn").collider.shape);
    }
}

TEST(GltfPhysics, ATaperedCapsuleIsTheHullOfItsSpheres) {
    GltfBuilder file =
        khr_file(R"({"type": "capsule", "capsule": {"height": 2, "radiusBottom": 1, "radiusTop": 0.5}})");
    file.add_node("pear", -1, {}, {}, khr_collider(R"("shape": 0)"));
    EXPECT_TRUE(spans(only_part(file, "pear"), ShapeType::hull, {0, -0.25, 0}, {2, 3.5, 2}));
}

TEST(GltfPhysics, ABodyGathersTheCollidersBelowItUpToTheNextBody) {
    GltfBuilder file = khr_file(R"({"type": "sphere"}, {"type": "capsule"})",
                                R"("physicsMaterials": [{"dynamicFriction": 0.25}],
                                   "collisionFilters": [{"collisionSystems": ["cars"]}])");
    const Transform squeezed{{1, 0, 0}, no_rotation, {0.25, 1, 1}};
    const std::string_view surface = R"(, "physicsMaterial": 0, "collisionFilter": 0)";
    const int ball = file.add_node("ball", -1, squeezed, {}, khr_collider(R"("shape": 0)", surface));
    const int pill = file.add_node("pill", -1, squeezed, {}, khr_collider(R"("shape": 1)", surface));
    const int off = file.add_node("off", -1, {.scale = Vec3(0)}, {}, khr_collider(R"("shape": 0)"));
    const int group = file.add_node("group", -1, {{0, 5, 0}}, {ball, pill, off});
    const int door = file.add_node(
        "door", -1, {}, {}, khr_node(R"("motion": {"isKinematic": true}, "collider": {"geometry": {"shape": 0}})"));
    const int sensor = file.add_node("sensor", -1, {}, {}, khr_node(R"("trigger": {"geometry": {"shape": 0}})"));
    file.add_node("car", -1, {.scale = {4, 1, 1}}, {group, door, sensor}, khr_node(R"("motion": {})"));

    const SplitModelPtr split = split_gltf(file.glb());
    const FileNode& car = node_named(split, "car");
    EXPECT_EQ(car.body, (BodyDef{.type = BodyType::moving, .material = {0.25, 0.0}}));
    EXPECT_EQ(car.layer, 3);
    const std::vector<Part> parts = placed_parts(car);
    ASSERT_EQ(parts.size(), 2U);
    EXPECT_EQ(parts[0].name, "ball");
    // The parts' scale undoes that of their body.
    EXPECT_TRUE(spans(parts[0], ShapeType::sphere, {4, 5, 0}, {1, 1, 1}));
    EXPECT_TRUE(spans(parts[1], ShapeType::capsule, {4, 5, 0}, {0.5, 1, 0.5}));
    EXPECT_EQ(node_named(split, "door").body.type, BodyType::fixed);
    EXPECT_EQ(node_named(split, "sensor").body.type, BodyType::trigger);
}

TEST(GltfPhysics, ANodeMayBeBothSolidAndATrigger) {
    GltfBuilder file = file_with_shapes("OMI_physics_shape", R"({"type": "box"}, {"type": "sphere"})");
    file.add_node("mine", -1, {}, {}, with_extension("OMI_physics_body", R"("motion": {"type": "dynamic", "mass": 3},
                                                        "collider": {"shape": 0}, "trigger": {"shape": 1})"));
    const int shape = file.add_node("shape", -1, {}, {}, with_extension("OMI_physics_shape", R"("shape": 0)"));
    file.add_node("area", -1, {}, {shape}, with_extension("OMI_physics_body", R"("type": "trigger")"));
    const SplitModelPtr split = split_gltf(file.glb());
    EXPECT_EQ(node_named(split, "mine").body, (BodyDef{BodyType::moving, 3.0}));
    EXPECT_EQ(type_of(only_part(file, "mine")), ShapeType::box);
    EXPECT_EQ(node_named(split, "mine_trigger").body.type, BodyType::trigger);
    EXPECT_EQ(type_of(only_part(file, "mine_trigger")), ShapeType::sphere);
    EXPECT_EQ(node_named(split, "area").body.type, BodyType::trigger);
    EXPECT_EQ(type_of(only_part(file, "area")), ShapeType::box);
}

TEST(GltfPhysics, GeometryByNodeHasItsChildrenButNotItsOwnPlace) {
    GltfBuilder file = khr_file("");
    const int upper = file.add_node("upper", 0, {{0, 2, 0}});
    std::erase(file.tops, file.add_node("source", 0, {{50, 0, 0}}, {upper}));
    file.add_node("hull", -1, {{0, 0, 7}}, {}, khr_collider(R"("node": 2, "convexHull": true)"));
    file.add_node("meshes", -1, {}, {}, khr_collider(R"("node": 2)"));
    file.add_node("itself", 0, {{3, 0, 0}}, {}, khr_collider(R"("node": 5)"));
    EXPECT_TRUE(spans(only_part(file, "hull"), ShapeType::hull, {0, 1, 7}, {1, 3, 1}));
    EXPECT_TRUE(spans(only_part(file, "itself"), ShapeType::mesh, {3, 0, 0}, {1, 1, 1}));
    const std::vector<Part> parts = placed_parts(node_named(split_gltf(file.glb()), "meshes"));
    ASSERT_EQ(parts.size(), 2U);
    EXPECT_TRUE(spans(parts[1], ShapeType::mesh, {0, 2, 0}, {1, 1, 1}));
}

TEST(GltfPhysics, FaultsAreNamed) {
    for (const auto& [shape, geometry, words] : std::vector<std::array<std::string_view, 3>>{
             {R"({"type": "trimesh"})", R"("shape": 0)", "shapes[0]: this trimesh shape names no mesh"},
             {R"({"type": "torus"})", R"("shape": 0)", "its type \"torus\" is unknown"},
             {R"({"type": "sphere", "sphere": {"radius": -1}})", R"("shape": 0)", "sphere.radius"},
             {R"({"type": "box", "box": {"size": [1, 2]}})", R"("shape": 0)", "box.size"},
             {R"({"type": "box"})", R"("shape": 1)", "shape 1 is missing"},
             {"", R"("mesh": 9)", "mesh 9 is missing"},
             {"", R"("node": 9)", "node 9 is missing"},
             {"", R"("node": 1)", "has no mesh with triangles"},
             {"", "", "it must name one shape, mesh or node"}}) {
        GltfBuilder file = khr_file(shape);
        file.add_node("solid", -1, {}, {}, khr_collider(geometry));
        EXPECT_TRUE(fails_with(parse_gltf(file.glb()), words));
    }
    GltfBuilder cycle = khr_file("");
    cycle.add_node("solid", -1, {}, {}, khr_collider(R"("node": 2)"));
    std::erase(cycle.tops, cycle.add_node("snake", 0, {}, {2}));
    EXPECT_TRUE(fails_with(parse_gltf(cycle.glb()), "its own ancestor"));
}

TEST(GltfPhysics, AHiddenNodeHidesThoseBelowItAndKeepsItsCollider) {
    GltfBuilder file = khr_file("");
    const int wall = file.add_node("wall", 0, {}, {}, khr_collider(R"("mesh": 0)"));
    file.add_node("secret", 0, {}, {wall}, with_extension("KHR_node_visibility", R"("visible": false)"));
    const SplitModelPtr split = split_gltf(file.glb());
    EXPECT_TRUE(node_named(split, "drawn").model);
    EXPECT_FALSE(node_named(split, "secret").model);
    EXPECT_FALSE(node_named(split, "wall").model);
    EXPECT_EQ(type_of(only_part(file, "wall")), ShapeType::mesh);
}

const ExportFormat& gltf_export_format() {
    return *std::ranges::find(export_formats(), "gltf", &ExportFormat::name);
}

std::vector<Part> one_of_each_shape() {
    Mesh sheet;
    sheet.append(floor_mesh(), {Mat3(1), {0, -3, 0}});
    const Box box{{0, 3, 0}, {0.5, 1, 0.25}, mat3_cast(normalize(Quat(1, 0.2, 0.3, 0.4)))};
    return {{Sphere{{1, 2, 3}, 0.5}, "ball"},
            {Capsule{{0, 0, 0}, {1, 2, 0}, 0.25}, "pill"},
            {box, "plank"},
            {must(Hull::around(box_mesh(box).vertices)), "rock"},
            {Cylinder{{2, 0, 0}, {3, 1, 1}, 0.5}, "drum"},
            {MeshShape(sheet), "sheet"}};
}

void expect_same_parts(const std::vector<Part>& read, const std::vector<Part>& written) {
    ASSERT_EQ(read.size(), written.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
        EXPECT_EQ(read[i].name, written[i].name);
        EXPECT_EQ(read[i].bone, written[i].bone);
        EXPECT_EQ(type_of(read[i]), type_of(written[i]));
        for (const Vec3& way : cube_of(1).vertices) {
            const Vec3 direction = way + Vec3(0.1, 0.2, 0.3);
            EXPECT_TRUE(close(support(read[i], direction), support(written[i], direction), 1e-5)) << read[i].name;
        }
    }
}

TEST(GltfPhysics, AnExportedColliderReadsBackTheSame) {
    const Model& cube = built_in_asset("cube")->model();
    for (const BodyDef& body :
         {BodyDef{.type = BodyType::fixed, .material = {0.3, std::nullopt}},
          BodyDef{.type = BodyType::moving, .mass = 7, .material = {0.4, 0.8}}, BodyDef{.type = BodyType::trigger}}) {
        std::vector<Part> parts = one_of_each_shape();
        if (body.type != BodyType::fixed) parts.pop_back();
        for (const Model* model : {&cube, static_cast<const Model*>(nullptr)}) {
            const Exported exported = must(prepare_export(Collider(parts), gltf_export_format(), "prop.glb",
                                                          {.model = model, .body = body, .layer = 9}));
            const SplitModelPtr split = split_gltf(exported.files.back().bytes);
            const FileNode& prop = node_named(split, "prop");
            expect_same_parts(placed_parts(prop), parts);
            EXPECT_EQ(prop.body.type, body.type);
            EXPECT_NEAR(prop.body.mass.value_or(0), body.mass.value_or(0), 1e-9);
            EXPECT_EQ(prop.body.material, body.material);
            EXPECT_EQ(prop.layer, 9);
            EXPECT_EQ(std::ranges::count_if(split->nodes(), [](const FileNode& node) { return !!node.collider.shape; }),
                      1);
        }
    }
}

TEST(GltfPhysics, AnExportedSceneReadsBackTheSame) {
    Scene scene;
    const auto add = [&](const char* name, ObjectId parent, const Transform& place, BodyType type, int layer) {
        Object object = Object::of(built_in_asset("cube"));
        object.name = name;
        object.parent = parent;
        object.transform = place;
        object.body.type = type;
        object.layer = layer;
        return scene.add(object);
    };
    const ObjectId room = add("room", no_object, {{0, 1, 0}, no_rotation, {4, 1, 2}}, BodyType::fixed, 0);
    add("crate", room, {{1, 2, 0}}, BodyType::moving, 5);
    add("exit", room, {{0, 0, 3}, no_rotation, {-1, 2, 1}}, BodyType::trigger, 2);
    const Exported exported = must(prepare_scene_export(scene, {}, gltf_export_format(), "level.gltf"));
    const SplitModelPtr split = split_gltf(exported.files.back().bytes);
    const auto expect = [&](const char* name, BodyType type, int layer, const Vec3& center, const Vec3& size) {
        const FileNode& node = node_named(split, name);
        EXPECT_EQ(node.body.type, type);
        EXPECT_EQ(node.layer, layer);
        ASSERT_EQ(placed_parts(node).size(), 1U);
        EXPECT_TRUE(spans(placed_parts(node)[0], ShapeType::box, center, size)) << name;
    };
    expect("room", BodyType::fixed, 0, {0, 1, 0}, {4, 1, 2});
    expect("crate", BodyType::moving, 5, {4, 3, 0}, {4, 1, 2});
    expect("exit", BodyType::trigger, 2, {0, 1, 6}, {4, 2, 2});
}

TEST(GltfPhysics, ExportedHitboxesReadBackOnTheirBones) {
    GltfBuilder file;
    const int joints = file.add_accessor(std::vector<std::uint32_t>(32, 1), "VEC4", 4);
    const int weights = file.add_accessor(std::vector<float>(32, 0.25F), "VEC4", 4);
    const int head = file.add_node("head", -1, {{0, 1, 0}, normalize(Quat(1, 0.5, 0, 0))});
    file.add_node("hips", -1, {{0, 50, 0}, no_rotation, Vec3(0.01)}, {head});
    const int mesh = file.add_mesh(cube_of(1), fmt::format(R"(, "JOINTS_0": {}, "WEIGHTS_0": {})", joints, weights));
    file.add_node("body", mesh, {}, {}, R"(, "skin": 0)");
    file.more = R"("skins": [{"joints": [1, 0]}],)";
    const ScratchFolder folder;
    const Path path = folder.write("figure.vrm", file.glb());
    const AssetPtr figure = must(load_asset(path));

    std::vector<Part> parts = one_of_each_shape();
    parts.pop_back();
    for (Part& part : parts) part.bone = "head";
    parts.front().name = "head";
    const Exported exported =
        must(prepare_export(Collider(parts), gltf_export_format(), folder.path / "hitboxes.glb",
                            {.model = &figure->model(), .model_file = path, .rig = figure->rig().get()}));
    const SplitModelPtr split = split_gltf(exported.files.back().bytes);
    std::vector<Part> read;
    for (const FileNode& node : split->nodes()) {
        std::ranges::copy(placed_parts(node), std::back_inserter(read));
        EXPECT_NE(node.body.type, BodyType::trigger);
    }
    expect_same_parts(read, parts);
}

TEST(GltfPhysics, AnExportHasCombineModesAndAlwaysTheRootExtension) {
    const Collider hull(std::vector<Shape>{must(Hull::around(cube_of(1).vertices))});
    const auto text_of = [&](const SurfaceMaterial& material) {
        return must(prepare_export(hull, gltf_export_format(), "rock.gltf", {.body = {.material = material}}))
            .files.back()
            .bytes;
    };
    const JsonDocument plain = must(JsonDocument::parse(text_of({})));
    EXPECT_TRUE(plain.root()["extensions"]["KHR_physics_rigid_bodies"].is_object());
    const JsonDocument bouncy = must(JsonDocument::parse(text_of({0.5, 0.8})));
    const JsonView material = bouncy.root()["extensions"]["KHR_physics_rigid_bodies"]["physicsMaterials"].items().at(0);
    EXPECT_EQ(material["restitutionCombine"].string(), "maximum");
    EXPECT_EQ(material["frictionCombine"].string(), "average");
}

TEST(GltfPhysics, TheTownHasItsSixteenShapes) {
    SKIP_WITHOUT_DATA();
    const SplitModelPtr town = must(load_split_model(data_folder() / "models/levels/town/town_model.gltf"));
    std::size_t parts = 0;
    for (const FileNode& node : town->nodes()) parts += node.collider.shape ? node.collider.shape->parts().size() : 0;
    // Five ramps share one of them.
    EXPECT_EQ(parts, 20U);
    EXPECT_EQ(node_named(town, "Terrain").collider.shape->parts().size(), 3U);
}

}  // namespace
}  // namespace hitlab::test
