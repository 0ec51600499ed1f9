#include "app/document/editor.hpp"
#include "core/view/pick/arrange.hpp"
#include "tests/support/gltf_builder.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

class OpenLevel : public ::testing::Test {
protected:
    /// Returns a glTF file of equal cubes. If `is_chain`, each is a child of the one before it.
    static std::string level_of(const std::vector<std::string>& names, double size, bool is_chain = false) {
        GltfBuilder file;
        const int cube = file.add_mesh(cube_of(size));
        for (int i = 0; i < std::ssize(names); ++i)
            file.add_node(names[i], cube, {{10.0 * i, 0, 0}},
                          is_chain && i > 0 ? std::vector{i - 1} : std::vector<int>());
        return file.glb();
    }

    void open(const LoadOptions& options = {.splits_trees = true}) {
        editor.open({scratch.write("level.glb", level_of({"a", "b", "c"}, 1))}, options);
        finish();
    }

    void export_anew(const std::string& bytes) {
        const Path path = scratch.write("level.glb", bytes);
        last_write_time(path, last_write_time(path) + std::chrono::seconds(++exports_));
        for (int look = 0; look < 2; ++look) editor.models.reload_changed();
        finish();
    }

    void finish() {
        ASSERT_TRUE(editor.jobs.finish_all().empty());
        document.end_gesture();
    }

    [[nodiscard]] double height() const { return document.stage().surfaces().bounds().size().y; }

    const ScratchFolder scratch;
    Editor editor;
    Document& document = editor.document;

private:
    int exports_ = 0;
};

TEST_F(OpenLevel, UndoNeverBringsBackOldGeometry) {
    for (const bool splits : {false, true}) {
        open({.splits_trees = splits});
        document.select(document.scene().all());
        for (int i = 0; i < 2; ++i) {
            editor.edits.toggle_hidden();
            finish();
        }
        export_anew(level_of({"a", "b", "c"}, 3));
        document.undo();
        document.undo();
        EXPECT_NEAR(height(), 3, 1e-4);
        EXPECT_NEAR(document.stage().colliders().bounds().size().y, 3, 1e-4);
        EXPECT_FALSE(document.has_unsaved_changes());
    }
}

TEST_F(OpenLevel, SplitAndJoinAreStepsThatOutliveAChangeOfTheFile) {
    open({});
    editor.models.split(0);
    finish();
    EXPECT_EQ(document.scene().size(), 4U);
    export_anew(level_of({"a", "b", "c", "d"}, 2));
    EXPECT_EQ(document.scene().size(), 5U);
    document.undo();
    EXPECT_EQ(document.scene().size(), 1U);
    EXPECT_NEAR(height(), 2, 1e-4);
    document.redo();
    EXPECT_EQ(document.scene().size(), 5U);
    editor.models.join(document.scene().children(no_object).at(0));
    finish();
    EXPECT_EQ(document.scene().size(), 1U);
    EXPECT_NEAR(document.stage().colliders().bounds().max.x, 31, 1e-4);
}

TEST_F(OpenLevel, AnotherUnitTakesEditedPlacesAndPartsAlong) {
    open();
    document.edit_each("Move", std::array{2U}, [](Object& object) { object.transform.position = {0, 0, 200}; });
    editor.edits.set_parts("Place", 2, make_collider({Sphere{Vec3(0), 30}}));
    editor.models.reimport(document.scene()[1].model, {0.01, UpAxis::z});
    finish();
    EXPECT_NEAR(must(raycast(document.stage().colliders(), {{0, 10, 0}, {0, -1, 0}})).point.y, 2.3, 1e-9);
    EXPECT_TRUE(close(document.scene()[3].transform.position, {0.2, 0, 0}));
}

TEST_F(OpenLevel, PlayLeavesItStanding) {
    open();
    const Aabb before = document.stage().colliders().bounds();
    EXPECT_FALSE(editor.playback.start());
    document.edit("Add", {{document.scene().next_id(), Object::of(built_in_asset("sphere"))}});
    document.edit_each("Lift", std::array{4U}, [](Object& object) { object.transform.position = {10, 3, 0}; });
    ASSERT_TRUE(editor.playback.start());
    for (int i = 0; i < 240; ++i) editor.playback.step();
    EXPECT_TRUE(close(document.stage().world_transform(4).offset, {10, 1, 0}, 0.02));
    EXPECT_TRUE(close(document.stage().colliders().bounds().min, before.min, 1e-4));
    EXPECT_EQ(document.scene().world_transform(4).offset.y, 3);
}

TEST_F(OpenLevel, AnyMixOfEditsUndoAndExportsLeavesASceneThatSavesAndOpensTheSame) {
    open();
    Random random(11);
    double size = 1;
    const auto any_object = [&] { return static_cast<ObjectId>(random.index(document.scene().next_id())); };
    const auto export_some = [&] {
        std::vector<std::string> names{"a", "b", "c", "d", "e"};
        for (std::size_t i = 1; i < names.size(); ++i) std::swap(names[i], names[random.index(i + 1)]);
        names.resize(2 + random.index(4));
        export_anew(level_of(names, size += 0.125, random.index(2) == 0));
    };
    const auto reparent = [&] {
        const ObjectId parent = any_object();
        if (document.scene().contains(parent))
            document.edit("Re-parent",
                          reparented(document.scene(), document.selection(), parent).value_or(ObjectChanges()));
    };
    const std::vector<std::function<void()>> actions{
        [&] { editor.edits.duplicate_selection(); },
        [&] { editor.edits.delete_selection(); },
        [&] { editor.edits.toggle_hidden(); },
        [&] { editor.edits.set_colliders(document.selection(), ColliderKind::box); },
        [&] { document.undo(); },
        [&] { document.undo(); },
        [&] { document.redo(); },
        reparent,
        export_some};
    for (int step = 0; step < 300; ++step) {
        document.select({any_object()});
        actions[random.index(actions.size())]();
        // A file is not watched while no object uses it, so one that undo restores is read at the next poll.
        for (int look = 0; look < 2; ++look) editor.models.reload_changed();
        finish();
        const Scene& scene = document.scene();
        ASSERT_EQ(scene.all().size(), scene.size()) << step;
        for (const AssetPtr& mesh : scene.assets()) ASSERT_EQ(mesh->bounds().size().y, size) << step;

        const Scene opened = must(parse_scene(scene_text(scene, {}, scratch.path), scratch.path)).scene;
        const auto places = [](const Scene& some) {
            std::multiset<std::tuple<std::string, double, std::string>> found;
            for (const ObjectId id : some.all()) {
                if (some[id].model && some.is_shown(id))
                    found.emplace(some[id].name, std::round(some.world_transform(id).offset.x),
                                  some[id].collider.description());
            }
            return found;
        };
        ASSERT_EQ(places(opened), places(scene)) << step << scene_text(scene, {}, scratch.path);
    }
}

TEST(Settings, TheReleasedFormatOpens) {
    std::vector<std::string> warnings;
    const Settings settings = Settings::load(source_folder / "tests/fixtures/settings_v1.json", warnings);
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(settings.colliders, ColliderStyle::wireframe);
    EXPECT_EQ(settings.left_width, 300);
    EXPECT_FALSE(settings.grid);
    EXPECT_EQ(settings.recent_files, std::vector<Path>{"/projects/game/level.json"});
}

}  // namespace
}  // namespace hitlab::test
