#include <thread>

#include "app/document/editor.hpp"
#include "core/base/text.hpp"
#include "core/view/pick/arrange.hpp"
#include "tests/support/cubes.hpp"
#include "tests/support/ray_hits.hpp"

namespace hitlab::test {
namespace {

constexpr const char* tetrahedron_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

void open_and_wait(Editor& editor, const Path& path) {
    editor.open({path});
    ASSERT_TRUE(editor.jobs.finish_all().empty());
}

TEST(Faults, TooDeepAndTooManyAreRefused) {
    std::string nested = R"({"objects": [)";
    for (int i = 0; i < 100'000; ++i) nested += R"({"children": [)";
    for (int i = 0; i <= 100'000; ++i) nested += "]}";
    EXPECT_TRUE(fails_with(parse_scene(nested, ""), "nested too deep"));

    Editor editor;
    editor.edits.spawn({{built_in_asset("cube")}, 2'000'000'000});
    EXPECT_NE(editor.notices.all().at(0).text.find("2,000,000"), std::string::npos);
    EXPECT_EQ(editor.document.scene().size(), 0U);
}

TEST(Faults, AZeroScaleIsFlatAndCanBeUndone) {
    Editor editor;
    editor.show(Stage(
        must(
            parse_scene(
                R"({"objects": [{"model": "cube", "scale": [1, 0, 1], "children": [{"model": "sphere"}]}, {"model": "capsule", "scale": 0}]})",
                ""))
            .scene));
    EXPECT_NEAR(must(raycast(editor.document.stage().colliders(), {{0.45, 2, 0.45}, {0, -1, 0}})).distance, 2, 1e-6);
    editor.document.edit("Re-parent",
                         reparented(editor.document.scene(), std::array{1U}, no_object).value_or(ObjectChanges()));
    editor.playback.start();
    editor.playback.step();
    editor.viewpoint.frame_selection(editor.document);
    EXPECT_TRUE(is_finite(editor.viewpoint.camera.position));
    must(parse_scene(scene_text(editor.document.scene(), editor.viewpoint.camera, ""), ""));
    editor.document.undo();
    EXPECT_EQ(editor.document.scene()[1].parent, 0U);
}

TEST(Faults, ClosingTheSceneWhileAFitOrALoadRuns) {
    Editor editor;
    for (const int wait : {0, 3, 30}) {
        open_and_wait(editor, source_folder / "assets/scenes/measuring.json");
        editor.edits.set_colliders(editor.document.scene().all(), ColliderKind::primitives);
        editor.add({source_folder / "assets/models/knot.obj"});
        editor.open({source_folder / "assets/scenes/playground.json"});
        std::this_thread::sleep_for(std::chrono::milliseconds(wait));
        editor.show(Stage(many_cubes(2)));
        EXPECT_TRUE(editor.jobs.finish_all().empty());
        EXPECT_EQ(editor.document.scene().size(), 2U);
        EXPECT_EQ(editor.document.undo_label(), "");
    }
}

TEST(Faults, AMissingModelIsKeptAndCanBeRelinked) {
    const ScratchFolder scratch;
    const Path path = scratch.write(
        "scene.json", R"({"objects": [{"model": "props/lost.obj", "collider": "hull", "import": {"scale": 2}}]})");
    EXPECT_TRUE(fails_with(load_target(path), "lost.obj"));
    Editor editor;
    open_and_wait(editor, path);
    EXPECT_NE(editor.notices.all().at(0).text.find("placeholder"), std::string::npos);
    EXPECT_EQ(editor.document.stage().colliders().size(), 0U);
    editor.saver.save(path);
    editor.jobs.finish_all();
    for (const char* kept : {"\"props/lost.obj\"", "\"hull\"", "\"scale\": 2"})
        EXPECT_NE(must(read_text(path)).find(kept), std::string::npos) << kept;

    editor.models.relink(editor.document.scene()[0].model->source(), scratch.write("found.obj", tetrahedron_obj));
    editor.jobs.finish_all();
    EXPECT_NEAR(editor.document.stage().colliders().bounds().max.x, 2, 1e-5);
    editor.document.undo();
    EXPECT_TRUE(editor.document.scene()[0].model->source().is_missing);
}

TEST(Recovery, OffersOnlyWhatNoRunningWindowHolds) {
    const ScratchFolder scratch;
    const Path folder = scratch.path / "recovery";
    scratch.write("part.obj", tetrahedron_obj);
    const Path path = scratch.write("scene.json", R"({"objects": [{"model": "part.obj"}]})");
    {
        Editor crashed;
        crashed.saver.recovery = Recovery::begin(folder);
        open_and_wait(crashed, path);
        crashed.edits.duplicate_selection();
        crashed.saver.keep_recovery_copy(crashed.title);
        crashed.jobs.finish_all();
        EXPECT_FALSE(Recovery::find_lost(folder));
    }
    {
        Editor editor;
        editor.recover(Recovery::find_lost(folder));
        ASSERT_TRUE(editor.jobs.finish_all().empty());
        EXPECT_EQ(editor.document.stage().colliders().size(), 2U);
        EXPECT_TRUE(editor.document.has_unsaved_changes());
        ASSERT_EQ(editor.document.path(), path);
        editor.saver.save(path);
        editor.jobs.finish_all();
        editor.saver.keep_recovery_copy(editor.title);
    }
    EXPECT_TRUE(is_empty(folder));
}

TEST(Recovery, KeepingACopyIsNoWorkThatAControlWaitsFor) {
    const ScratchFolder scratch;
    Editor editor;
    editor.saver.recovery = Recovery::begin(scratch.path / "recovery");
    open_and_wait(editor, scratch.write("part.obj", tetrahedron_obj));
    editor.edits.duplicate_selection();
    editor.saver.keep_recovery_copy(editor.title);
    EXPECT_EQ(editor.jobs.all().size(), 1U);
    EXPECT_FALSE(editor.jobs.is_computing());
    editor.edits.set_colliders(editor.document.selection(), ColliderKind::hull);
    EXPECT_TRUE(editor.jobs.is_computing());
    editor.jobs.finish_all();
}

TEST(Playback, ResetRestoresTheSceneExactly) {
    Editor editor;
    open_and_wait(editor, source_folder / "assets/scenes/playground.json");
    Document& document = editor.document;
    const auto snapshot = [&] {
        std::vector<double> distances;
        for (const RayHit& hit :
             run_queries(document.stage().colliders(), {}, View(editor.viewpoint.camera, {30, 20}).rays({30, 20})))
            distances.push_back(hit.hit.distance);
        return distances;
    };
    const std::vector<double> before = snapshot();
    const std::string text = scene_text(document.scene(), {}, "/");
    for (const bool by_an_edit : {false, true}) {
        ASSERT_TRUE(editor.playback.start());
        for (int i = 0; i < 60; ++i) editor.playback.step();
        EXPECT_NE(snapshot(), before);
        EXPECT_EQ(scene_text(document.scene(), {}, "/"), text);
        if (by_an_edit) document.edit_each("Rename", std::array{0U}, [](Object& object) { object.name = "x"; });
        if (!by_an_edit) editor.playback.reset();
        editor.playback.update(0);
        EXPECT_FALSE(editor.playback.simulation());
        EXPECT_EQ(snapshot(), before);
    }
    EXPECT_NE(editor.notices.all().at(0).text.find("convex hull is used for knot"), std::string::npos);
}

}  // namespace
}  // namespace hitlab::test
