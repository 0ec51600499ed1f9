#include "core/convert/export.hpp"

#include "core/io/json.hpp"
#include "core/scene/scene.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using ::testing::IsNotSubstring;
using ::testing::IsSubstring;

class ExportSceneTest : public ::testing::Test {
protected:
    ExportSceneTest() {
        add("crate", {.type = BodyType::moving, .density = 250, .material = {.friction = 0.25}}, 3);
        gate = add("gate", {.type = BodyType::trigger}, 5);
        add("ice", {.material = {.friction = 0.125, .restitution = 0.5}}, 0);
    }

    /// Adds a box of 8 cubic metres.
    ObjectId add(const char* name, const BodyDef& body, int layer) {
        Object object{.name = name};
        object.collider = {std::nullopt, make_collider({Box{Vec3(0), Vec3(1)}})};
        object.body = body;
        object.layer = layer;
        return scene.add(object);
    }

    static const ExportFormat& format(std::string_view name) {
        return *std::ranges::find(export_formats(), name, &ExportFormat::name);
    }

    std::string exported(std::string_view name, const ExportOptions& options = {}, std::span<const ObjectId> ids = {}) {
        const Path path = scratch.path / fmt::format("level{}", format(name).extension);
        must(export_scene(scene, ids, format(name), path, options));
        return must(read_text(path));
    }

    /// Returns the section of a .tscn file whose heading contains `text`.
    static std::string section(const std::string& file, const std::string& text) {
        const std::size_t start = file.find(text);
        return file.substr(start, file.find("\n[", start) - start);
    }
    static std::string godot_node(const std::string& file, const char* name) {
        return section(file, fmt::format("node name=\"{}\"", name));
    }
    static std::string godot_material(const std::string& file, const char* name) {
        const std::string node = godot_node(file, name);
        const std::size_t id = node.find("SubResource(") + std::string_view("SubResource(").size();
        return section(file, "id=" + node.substr(id, node.find(')', id) - id));
    }
    static double godot_mass(const std::string& file, const char* name) {
        return std::stod(section(godot_node(file, name), "\nmass = ").substr(std::string_view("\nmass = ").size()));
    }

    /// What a glTF says about one of the objects.
    struct GltfBody {
        bool is_trigger;
        double mass, friction, restitution;  ///< -1 if it is absent.
        std::string layer;
    };

    static GltfBody gltf_body(const std::string& file, std::size_t object) {
        const JsonDocument document = must(JsonDocument::parse(file));
        const auto physics = [](const JsonView& owner) { return owner["extensions"]["KHR_physics_rigid_bodies"]; };
        const std::vector<JsonView> nodes = document.root()["nodes"].items();
        const JsonView part = physics(nodes.at(nodes.at(object)["children"].items().at(0).integer({}, 0, 99)));
        const JsonView role = part[part["trigger"] ? "trigger" : "collider"];
        const auto look_up = [&](const char* key, const char* list) {
            return role[key] ? physics(document.root())[list].items().at(role[key].integer({}, 0, 99)) : role[key];
        };
        const JsonView material = look_up("physicsMaterial", "physicsMaterials");
        const std::vector<JsonView> layers = look_up("collisionFilter", "collisionFilters")["collisionSystems"].items();
        return {static_cast<bool>(part["trigger"]), physics(nodes[object])["motion"]["mass"].number(-1),
                material["dynamicFriction"].number(-1), material["restitution"].number(-1),
                layers.empty() ? "" : layers[0].string()};
    }

    ScratchFolder scratch;
    Scene scene;
    ObjectId gate;
    const ExportOptions overrides{.body = {.type = BodyType::moving, .mass = 7, .material = {.friction = 0.75}},
                                  .layer = 1};
};

TEST_F(ExportSceneTest, GodotGetsEachObjectsBodyAndLayer) {
    const std::string file = exported("godot");
    EXPECT_PRED_FORMAT2(IsSubstring, "RigidBody3D", godot_node(file, "crate"));
    EXPECT_PRED_FORMAT2(IsSubstring, "collision_layer = 8\n", godot_node(file, "crate"));
    EXPECT_NEAR(godot_mass(file, "crate"), 8 * 250, 1e-6);
    // A moving body gets hitlab's default for what it does not set.
    EXPECT_PRED_FORMAT2(IsSubstring, "friction = 0.25\nbounce = 0.2\n", godot_material(file, "crate"));
    EXPECT_PRED_FORMAT2(IsSubstring, "Area3D", godot_node(file, "gate"));
    EXPECT_PRED_FORMAT2(IsSubstring, "collision_layer = 32\n", godot_node(file, "gate"));
    EXPECT_PRED_FORMAT2(IsSubstring, "StaticBody3D", godot_node(file, "ice"));
    EXPECT_PRED_FORMAT2(IsNotSubstring, "collision_layer", godot_node(file, "ice"));
    EXPECT_PRED_FORMAT2(IsSubstring, "friction = 0.125\nbounce = 0.5\n", godot_material(file, "ice"));
}

TEST_F(ExportSceneTest, GltfGetsEachObjectsBodyAndLayer) {
    const std::string file = exported("gltf");
    const GltfBody crate = gltf_body(file, 0), trigger = gltf_body(file, 1), ice = gltf_body(file, 2);
    EXPECT_NEAR(crate.mass, 8 * 250, 1e-6);
    EXPECT_EQ(std::tuple(crate.is_trigger, crate.friction, crate.restitution, crate.layer),
              std::tuple(false, 0.25, 0.2, "layer_3"));
    EXPECT_EQ(std::tuple(trigger.is_trigger, trigger.mass, trigger.layer), std::tuple(true, -1.0, "layer_5"));
    EXPECT_EQ(std::tuple(ice.is_trigger, ice.mass, ice.friction, ice.restitution, ice.layer),
              std::tuple(false, -1.0, 0.125, 0.5, ""));
}

TEST_F(ExportSceneTest, OptionsOverrideOnlyWhatTheySet) {
    const std::string godot = exported("godot", overrides), gltf = exported("gltf", overrides);
    std::size_t index = 0;
    for (const auto& [name, restitution] : {std::pair{"crate", 0.2}, {"gate", 0.2}, {"ice", 0.5}}) {
        EXPECT_PRED_FORMAT2(IsSubstring, "RigidBody3D", godot_node(godot, name));
        EXPECT_PRED_FORMAT2(IsSubstring, "collision_layer = 2\n", godot_node(godot, name));
        EXPECT_EQ(godot_mass(godot, name), 7);
        EXPECT_PRED_FORMAT2(IsSubstring, fmt::format("friction = 0.75\nbounce = {}\n", restitution),
                            godot_material(godot, name));
        const GltfBody body = gltf_body(gltf, index++);
        EXPECT_EQ(std::tuple(body.is_trigger, body.mass, body.friction, body.restitution, body.layer),
                  std::tuple(false, 7.0, 0.75, restitution, "layer_1"));
    }
}

TEST_F(ExportSceneTest, APartlySetMaterialIsCompletedAndAStaticBodyNeedsNoMetadata) {
    const ObjectId wall = add("wall", {.type = BodyType::fixed}, 0);
    EXPECT_EQ(must(prepare_scene_export(scene, std::array{wall}, format("unreal"), "a.fbx"))
                  .files.back()
                  .bytes.find("static"),
              std::string::npos);
    add("rubber", {.material = {.restitution = 0.875}}, 0);
    EXPECT_PRED_FORMAT2(IsSubstring, "friction = 0.6\nbounce = 0.875\n", godot_material(exported("godot"), "rubber"));
}

TEST_F(ExportSceneTest, WritesOnlyTheGivenObjects) {
    const std::string file = exported("godot", {}, std::array{gate});
    EXPECT_PRED_FORMAT2(IsSubstring, "gate", file);
    EXPECT_PRED_FORMAT2(IsNotSubstring, "crate", file);
}

TEST_F(ExportSceneTest, EveryFormatDoesWhatItsRowSays) {
    for (const ExportFormat& row : export_formats()) {
        SCOPED_TRACE(row.name);
        const Path folder = scratch.path / row.name, path = folder / fmt::format("level{}", row.extension);
        create_directory(folder);
        const auto notes = export_scene(scene, {}, row, path, {.with_importer = true});
        EXPECT_EQ(exists(path), row.takes_scenes());
        EXPECT_TRUE(row.takes_scenes() ? notes.has_value()
                                       : static_cast<bool>(fails_with(notes, "takes one collider")));
        EXPECT_EQ(is_regular_file(folder / row.importer_name), row.importer_for != nullptr);

        const Exported drum = must(prepare_export(*make_collider({Cylinder{Vec3(0), {0, 1, 0}, 1}}), row, path));
        const auto is_converted = [](const std::string& note) {
            return note.find("has no cylinders") != std::string::npos;
        };
        EXPECT_EQ(std::ranges::any_of(drum.notes, is_converted), row.has_bodies && !row.has_cylinders);
        EXPECT_EQ(drum.files.back().path, path);
    }
}

}  // namespace
}  // namespace hitlab::test
