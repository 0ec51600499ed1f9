// Every released version of every stored format opens without warnings, has its values, and survives a save. The files
// in tests/fixtures/stored use every field of their version, and must never be rewritten by a later hitlab.

#include <nlohmann/json.hpp>

#include "app/document/settings.hpp"
#include "core/base/text.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/ops/batch/fit_store.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/hud.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

const Path stored_folder = source_folder / "tests/fixtures/stored";
const std::vector<std::string> no_stored_warnings;

/// Sorts the vertices of every hull, whose order has no meaning.
void sort_hull_vertices(nlohmann::json& json) {
    if (json.contains("type") && json["type"] == "hull") std::sort(json["vertices"].begin(), json["vertices"].end());
    if (!json.is_structured()) return;
    for (nlohmann::json& child : json) sort_hull_vertices(child);
}

/// Returns what a field means when a file leaves it out. A body with the default material is saved without it.
nlohmann::json value_if_omitted(std::string_view pointer) {
    if (pointer.ends_with("/body/bounciness")) return SurfaceMaterial::default_restitution;
    if (pointer.ends_with("/body/friction")) return SurfaceMaterial::default_friction;
    return nullptr;
}

/// Checks that `saved` holds every value of the file `original`. It may hold new fields too.
void expect_values_of(const Path& original, const std::string& saved) {
    const auto values = [](const std::string& text) {
        nlohmann::json json = nlohmann::json::parse(text);
        sort_hull_vertices(json);
        return json.flatten();
    };
    const nlohmann::json before = values(must(read_text(original))), after = values(saved);
    for (const auto& item : before.items()) {
        const nlohmann::json now = after.value(item.key(), value_if_omitted(item.key()));
        if (item.value().is_number() && now.is_number()) {
            EXPECT_NEAR(now.get<double>(), item.value().get<double>(), 1e-12) << original << item.key();
        } else {
            EXPECT_EQ(now.dump(), item.value().dump()) << original << item.key();
        }
    }
}

Scene open_and_save_stored(const Path& name) {
    const LoadedScene loaded = must(load_target(stored_folder / name));
    EXPECT_EQ(loaded.warnings, no_stored_warnings);
    const std::string saved = scene_text(loaded.scene, loaded.scene.camera, stored_folder);
    expect_values_of(stored_folder / name, saved);
    EXPECT_EQ(must(parse_scene(saved, stored_folder)).warnings, no_stored_warnings);
    return loaded.scene;
}

const Object& stored_object(const Scene& scene, std::string_view name) {
    for (const ObjectId id : scene.all()) {
        if (scene[id].name == name) return scene[id];
    }
    throw std::runtime_error(fmt::format("the scene has no {}", name));
}

void expect_values_of_scene_version_1(const Scene& scene) {
    EXPECT_TRUE(close(must(scene.camera).target, {0, 1, 0}));
    EXPECT_EQ(scene.notes.pinned_casts.at(0).radius, 0.25);
    EXPECT_EQ(must(scene.notes.throw_setup).options.restitution, 0.7);
    EXPECT_EQ(scene.notes.pinned_throws.at(0).speed, 6);
    ASSERT_TRUE(scene.notes.hud);
    EXPECT_EQ(scene.notes.hud->panels.at(0).widgets.at(1).text, "40 gold");
    EXPECT_EQ(must(scene.notes.hud->effects.at(0).layers.at(1).particles).count, 30);

    const Object& wedge = stored_object(scene, "wedge \"模型\"");
    EXPECT_EQ(wedge.layer, 3);
    EXPECT_EQ(wedge.measurements.size(), 4U);
    EXPECT_EQ(wedge.body.type, BodyType::moving);
    EXPECT_EQ(wedge.body.mass, 12);
    EXPECT_EQ(wedge.body.material.restitution, 0.5);
    EXPECT_EQ(wedge.body.material.friction, 0.25);
    EXPECT_EQ(stored_object(scene, "floor").body.type, BodyType::fixed);
    EXPECT_FALSE(stored_object(scene, "crate").body.type);
    EXPECT_EQ(stored_object(scene, "crate").collider.shape->parts().size(), 5U);
}

TEST(StoredFiles, SceneOfVersion1) {
    const Scene scene = open_and_save_stored("scene_v1.json");
    expect_values_of_scene_version_1(scene);
    EXPECT_EQ(scene.size(), 4U);
}

TEST(StoredFiles, SceneOfVersion2) {
    const Scene scene = open_and_save_stored("scene_v2.json");
    expect_values_of_scene_version_1(scene);
    EXPECT_EQ(scene.size(), 10U);
    EXPECT_EQ(scene.notes.pinned_casts.size(), 3U);
    EXPECT_EQ(scene.notes.walk.player.step, 0.25);
    EXPECT_EQ(scene.notes.walk.ignored.size(), 6U);
    EXPECT_EQ(stored_object(scene, "moved").body.type, BodyType::moving);
    EXPECT_EQ(stored_object(scene, "figure").animation.clip, "Crouch");
    EXPECT_EQ(each_bone(*stored_object(scene, "figure").collider.shape), std::vector<std::string>{"head"});
    EXPECT_EQ(type_of(stored_object(scene, "drum").collider.shape->parts().at(0).shape), ShapeType::cylinder);
}

TEST(StoredFiles, SceneOfVersion3) {
    const Scene scene = open_and_save_stored("scene_v3.json");
    const Object& figure = stored_object(scene, "figure");
    EXPECT_EQ(figure.animation.clip, "nod");
    EXPECT_EQ(rig_warnings(figure), no_stored_warnings);
    EXPECT_EQ(figure.collider.shape->parts().at(0).zone, "head");
    EXPECT_EQ(rig_of(stored_object(scene, "puppet"))->clip_names(), std::vector<std::string>{"swing"});
}

TEST(StoredFiles, NamesThatWereReadAsWindows1252) {
    const ScratchFolder scratch;
    copy(stored_folder / "windows_1252", scratch.path);
    const std::string figure = must(read_bytes(source_folder / "assets/models/figure.glb"));
    std::ignore = scratch.write("figur.glb",
                                replace_all(replace_all(figure, "\"head\"", "\"K\xF6pf\""), "\"Wave\"", "\"Gru\xDF\""));
    const LoadedScene loaded = must(load_target(scratch.path / "scene.json"));
    const Scene& scene = loaded.scene;

    const Object& door = stored_object(scene, "T\uFFFDr");
    EXPECT_EQ(door.layer, 3);
    EXPECT_TRUE(door.model);
    const auto is_the_removed_node = [&](ObjectId id) { return scene[id].name.starts_with("Gr"); };
    EXPECT_EQ(std::ranges::count_if(scene.all(), is_the_removed_node), 0);
    // "Bär" and "Bür" can no longer be told apart, so the edit of one is applied to neither.
    EXPECT_FALSE(stored_object(scene, "Bär").model);
    EXPECT_NE(join(loaded.warnings, "\n").find("no longer has the node Bär."), std::string::npos);

    const Object& character = stored_object(scene, "figure");
    const std::vector<std::string> head{"K\uFFFDpf"}, wave{"Gru\uFFFD"};
    EXPECT_EQ(each_bone(*character.collider.shape), head);
    EXPECT_EQ(character.hitboxes_for->skipped_bones, head);
    EXPECT_EQ(character.hitboxes_for->skipped_clips, wave);
    EXPECT_EQ(character.animation.clip, wave.front());
    EXPECT_EQ(rig_warnings(character), no_stored_warnings);
}

TEST(StoredFiles, CollidersOfVersions1And2) {
    for (const int version : {1, 2}) {
        const Path path = stored_folder / fmt::format("collider_v{}.json", version);
        const ColliderFile file = must(parse_collider_file(must(read_text(path))));
        EXPECT_EQ(file.warnings, no_stored_warnings);
        EXPECT_EQ(std::ssize(file.collider->parts()), 4 + version);
        EXPECT_EQ(file.import.has_value(), version == 2);
        EXPECT_NEAR(must(raycast(World(file.collider), {{3, 5, 0}, {0, -1, 0}})).distance, 3.5, 1e-9);
        expect_values_of(path, collider_file_text(*file.collider, file.import));
    }
}

TEST(StoredFiles, FitsOfVersion1) {
    const ScratchFolder scratch;
    const ops::FitStore released({stored_folder / "models"}), copy({scratch.path});
    std::vector<std::string> warnings;
    const auto expect_same_file = [&](const Path& name) {
        expect_values_of(stored_folder / "models/.hitlab" / name, must(read_text(scratch.path / ".hitlab" / name)));
    };
    const auto read_and_save = [&](const std::string& model) {
        ops::StoredFit fit = must(released.read(model, {}, warnings));
        must(copy.write(model, fit));
        expect_same_file("fits/" + model + ".json");
        return fit;
    };
    must(copy.write_settings(must(released.read_settings(warnings))));
    expect_same_file("settings.json");

    const ops::StoredFit contact = read_and_save("contact.obj");
    EXPECT_FALSE(contact.is_chosen());
    EXPECT_EQ(contact.settings.options.purpose, FitPurpose::contact);
    EXPECT_EQ(contact.settings.options.max_gap, 0.01);
    EXPECT_EQ(contact.result.collider->parts().size(), 2U);

    const ops::StoredFit shots = read_and_save("shots.obj");
    EXPECT_TRUE(shots.is_accepted && shots.has_own_settings);
    EXPECT_EQ(shots.settings.options.purpose, FitPurpose::shots);
    EXPECT_EQ(shots.settings.goal.agreement, 0.9);

    const ops::StoredFit by_hand = read_and_save("by_hand.obj");
    EXPECT_TRUE(by_hand.is_by_hand);
    EXPECT_EQ(each_name(*by_hand.result.collider), (std::vector<std::string>{"body", "drum"}));
    EXPECT_EQ(warnings, no_stored_warnings);
}

TEST(StoredFiles, AClipOfADaeIsFoundByItsEarlierName) {
    const Path corpus = source_folder / "tests/fuzz/corpus";
    const Scene scene = must(parse_scene(R"({"version": 2, "objects": [
        {"model": "dae_bezier_keys.dae", "animation": {"clip": "animation"}},
        {"model": "dae_clips.dae", "animation": {"clip": "animation"}},
        {"model": "dae_clips.dae", "animation": {"clip": "combinedAnim_1"}}]})",
                                         corpus))
                            .scene;
    EXPECT_EQ(scene[0].animation.clip, "animation");
    EXPECT_EQ(scene[1].animation.clip, "Raise");
    EXPECT_EQ(scene[2].animation.clip, "Lower");
}

TEST(StoredFiles, SettingsOfEachRelease) {
    const ScratchFolder scratch;
    for (const Path& path : {source_folder / "tests/fixtures/settings_v1.json", stored_folder / "settings.json"}) {
        std::vector<std::string> warnings;
        const Settings settings = Settings::load(path, warnings);
        EXPECT_EQ(warnings, no_stored_warnings);
        EXPECT_EQ(settings.left_width, 300);
        EXPECT_FALSE(settings.grid);
        must(settings.save(scratch.path / "settings.json"));
        expect_values_of(path, must(read_text(scratch.path / "settings.json")));
    }
}

}  // namespace
}  // namespace hitlab::test
