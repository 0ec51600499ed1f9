#include "app/document/editor.hpp"

#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

constexpr const char* triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

std::string text_of(const Editor& editor) {
    return scene_text(editor.document.scene(), {}, "/");
}

void open_playground(Editor& editor) {
    editor.open({source_folder / "assets/scenes/playground.json"});
    ASSERT_TRUE(editor.jobs.finish_all().empty());
}

TEST(Editor, UndoingEverythingRestoresTheFirstScene) {
    Editor editor;
    open_playground(editor);
    Document& document = editor.document;
    const std::string first = text_of(editor);
    Random random(1);
    const std::vector<std::function<void()>> actions{
        [&] { editor.edits.duplicate_selection(); },
        [&] { editor.edits.delete_selection(); },
        [&] { editor.edits.toggle_hidden(); },
        [&] { editor.edits.clear_spawned(); },
        [&] {
            editor.edits.spawn({{built_in_asset("cube")}, 90});
        },
        [&] { editor.edits.set_colliders(document.selection(), ColliderKind::sphere); },
        [&] { document.undo(); },
        [&] { document.redo(); }};
    for (int step = 0; step < 200; ++step) {
        document.select({static_cast<ObjectId>(random.index(document.scene().next_id()))});
        actions[random.index(actions.size())]();
        editor.jobs.finish_all();
        document.end_gesture();
        ASSERT_EQ(document.stage().colliders().size(), collider_world(document.scene()).size());
    }
    EXPECT_NE(text_of(editor), first);
    while (!document.undo_label().empty()) document.undo();
    EXPECT_EQ(text_of(editor), first);
    EXPECT_FALSE(document.has_unsaved_changes());
}

TEST(Editor, ADragIsOneStep) {
    Editor editor;
    open_playground(editor);
    for (int frame = 1; frame <= 5; ++frame)
        editor.document.edit_each("Move", std::array{0U}, [&](Object& object) { object.transform.position.x = frame; });
    editor.document.undo();
    EXPECT_EQ(editor.document.scene()[0].transform.position.x, 0);
}

TEST(Editor, ABadFileLeavesTheSceneAsItWas) {
    const ScratchFolder scratch;
    Editor editor;
    open_playground(editor);
    const std::string before = text_of(editor);
    editor.open({scratch.write("bad.obj", "v 0 0\n")});
    EXPECT_NE(editor.jobs.finish_all().at(0).message.find("bad.obj: vertex needs three numbers, line 1"),
              std::string::npos);
    EXPECT_EQ(text_of(editor), before);
}

TEST(Editor, AModelReloadsOnceItsFileHasStoppedChanging) {
    const ScratchFolder scratch;
    const Path path = scratch.write("part.obj", triangle_obj);
    Editor editor;
    editor.open({path});
    editor.jobs.finish_all();
    EXPECT_FALSE(editor.models.reload_changed());
    scratch.write("part.obj", std::string(triangle_obj) + "v 0 0 7\nf 1 2 4\n");
    last_write_time(path, last_write_time(path) + std::chrono::seconds(2));
    EXPECT_FALSE(editor.models.reload_changed());
    EXPECT_TRUE(editor.models.reload_changed());
    editor.jobs.finish_all();
    EXPECT_NEAR(editor.document.stage().colliders().bounds().max.z, 7, 1e-5);

    editor.models.reimport(editor.document.scene()[0].model, {0.01, UpAxis::z});
    editor.jobs.finish_all();
    EXPECT_TRUE(close(editor.document.scene()[0].model->bounds().max, {0.01, 0.07, 0}));
}

TEST(Settings, RoundTripAndSurviveDamage) {
    const ScratchFolder scratch;
    const Settings changed{.left_width = 333, .grid = false, .recent_files = {"/a/b.json"}};
    must(changed.save(scratch.path / "new/settings.json"));
    std::vector<std::string> warnings;
    EXPECT_EQ(Settings::load(scratch.path / "new/settings.json", warnings), changed);
    EXPECT_EQ(Settings::load(scratch.path / "absent.json", warnings), Settings());
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(Settings::load(scratch.write("cut.json", R"({"left_wi)"), warnings), Settings());
    EXPECT_TRUE(warnings.at(0).ends_with("kept as cut.json.bak."));
    EXPECT_EQ(must(read_text(scratch.path / "cut.json.bak")), R"({"left_wi)");
    EXPECT_EQ(Settings::load(scratch.write("odd.json", R"({"left_width": -5, "grid": 3, "colliders": "x"})"), warnings),
              Settings());
    EXPECT_NE(warnings.at(1).find("left_width: must be from 40"), std::string::npos);

    const Path later = scratch.write("later.json", R"({"theme": "light"})");
    must(Settings::load(later, warnings).save(later));
    EXPECT_TRUE(warnings.at(2).ends_with("theme: unknown field, ignored"));
    EXPECT_NE(must(read_text(later)).find(R"("theme": "light")"), std::string::npos);
}

}  // namespace
}  // namespace hitlab::test
