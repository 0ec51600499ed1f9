#include <thread>

#include "core/base/platform.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/ray_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(RayFile, ReadsWhatSpreadsheetsSave) {
    const std::vector<Ray> expected{{{1.5, 2, 3}, {0, -1, 0}, 10}, {{4, 5, 6}, {1, 0, 0}}};
    for (const char* text :
         {"1.5,2,3,0,-1,0,10\n4,5,6,1,0,0",
          "My rays, 2026\r\n\r\nOX,OY,OZ,DX,DY,DZ,MAX\r\n1.5,2,3,0,-1,0,10\r\n,,,,,,\r\n4,5,6,1,0,0,\r\n",
          "sep=;\nox;oy;oz;dx;dy;dz;max\n1,5;2;3;0;-1;0;10\n4;5;6;1;0;0;inf",
          "1,5\t2\t3\t0\t-1\t0\t10\n4\t5\t6\t1\t0\t0\n",
          "id,max,dx,dy,dz,ox,oy,oz\n\"a,b\",10,0,-1,0,\"1.5\",2,3\nc,,1,0,0,4,5,6",
          "1.5 2 3  0 -1 0 10\n# note\n4 5 6 1 0 0", "1.5, 2, 3, 0, -1, 0, 10\n4, 5, 6, 1, 0, 0"}) {
        EXPECT_EQ(must(parse_rays(text)), expected) << text;
    }
    EXPECT_EQ(must(parse_rays("ax,ay,az,bx,by,bz\n1,0,0,1,3,4"))[0].max_distance, 5);
}

TEST(RayFile, NamesTheLineAndTheCause) {
    EXPECT_TRUE(fails_with(parse_rays("0,0,0,1,0,0\n0,0,x,1,0,0"), "line 2: oz is not a plain number"));
    EXPECT_TRUE(fails_with(parse_rays("0,0,x,1,0,0\n0,0,0,1,0,0"), "line 1: oz"));
    EXPECT_TRUE(fails_with(parse_rays("#N/A,0,0,1,0,0\n0,0,0,1,0,0"), "line 1: ox"));
    EXPECT_TRUE(fails_with(parse_rays("0;0;0;1;0;0\n#DIV/0!;0;0;1;0;0"), "line 2: ox"));
    EXPECT_TRUE(
        fails_with(parse_rays("-1.200;0;0;1;0;0\n0,5;0;0;1;0;0"), "line 2: numbers have both commas and points"));
    EXPECT_TRUE(fails_with(parse_rays("0.5\t0\t0\t1\t0\t0\t1,000"), "\"1,000\" may be in thousands"));
    EXPECT_TRUE(fails_with(parse_rays("0,0,0,1,0"), "line 1: expected 6 or 7 values"));
    EXPECT_TRUE(fails_with(parse_rays("0,0,nan,1,0,0"), "not a finite number"));
    EXPECT_TRUE(fails_with(parse_rays("0,0,0,1,0,0,-1"), "max must be 0 or more"));
    EXPECT_TRUE(fails_with(parse_rays("ox,oy,oz,dx,dy\n"), "no column dz"));
}

TEST(RayFile, NamesAColumnThatItDoesNotUse) {
    std::vector<std::string> warnings;
    EXPECT_EQ(must(parse_rays("ox (mm),oy (m),oz,dx,dy,dz,length,,empty\n0,0,0,1,0,0,5,x,", warnings))[0].max_distance,
              infinity);
    ASSERT_EQ(warnings.size(), 3U);
    EXPECT_EQ(warnings[0], "column \"ox (mm)\" is read as it stands, in the target's unit");
    EXPECT_EQ(warnings[1], "column \"length\" is ignored; if it is how far a ray reaches, call it max");
    EXPECT_TRUE(warnings[2].starts_with("column 8 is ignored"));
}

TEST(Csv, TextNeverBecomesAFormula) {
    EXPECT_EQ(csv_text("=1+1"), "'=1+1");
    EXPECT_EQ(csv_text("a \"b\", 模型"), "\"a \"\"b\"\", 模型\"");
}

TEST(SceneFile, VersionOneOpensWholeAndSurvivesAMove) {
    const ScratchFolder scratch;
    copy(source_folder / "tests/fixtures", scratch.path / "first");
    const Scene scene = must(load_target(scratch.path / "first/scene_v1.json")).scene;
    ASSERT_EQ(scene.size(), 4U);
    EXPECT_EQ(scene[2].name, "wedge \"模型\"");
    EXPECT_EQ(scene[2].layer, 3);
    EXPECT_EQ(scene[2].collider.kind, ColliderKind::hull);
    EXPECT_TRUE(close(scene[2].model->bounds().max, {0.01, 0.03, 0}));
    EXPECT_TRUE(close(scene.world_transform(2).offset, {5, 1, -2}));
    EXPECT_EQ(scene[3].collider.shape->parts().size(), 2U);
    EXPECT_EQ(scene.notes.pinned_casts.at(0).radius, 0.25);

    must(save_scene(scene, scene.camera, scratch.path / "first/saved.json"));
    rename(scratch.path / "first", scratch.path / "moved");
    const Scene again = must(load_target(scratch.path / "moved/saved.json")).scene;
    const std::string text = scene_text(again, again.camera, scratch.path / "moved");
    EXPECT_EQ(text, must(read_text(scratch.path / "moved/saved.json")));
    EXPECT_EQ(again.notes, scene.notes);
    EXPECT_NE(text.find(R"("studio_tag": {"id": 7})"), std::string::npos);
}

TEST(SceneFile, NamesTheFieldAndTheCause) {
    const auto parse = [](std::string_view object) {
        return parse_scene(fmt::format(R"({{"objects": [{{"model": "cube"}}, {}]}})", object), {});
    };
    EXPECT_TRUE(fails_with(parse(R"({"model": "cube", "position": [1, 2]})"),
                           "objects[1].position: expected a list of 3 numbers"));
    EXPECT_TRUE(fails_with(parse(R"({"model": "cube", "layer": 32})"), "objects[1].layer: must be from 0 to 31"));
    EXPECT_TRUE(fails_with(parse(R"({"model": "cube", "rotation": [0, 0, 0, 0]})"), "cannot be all zeros"));
    EXPECT_TRUE(fails_with(parse(R"({"model": "cube", "Position": [0, 0, 1]})"), "write it as \"position\""));
    EXPECT_TRUE(fails_with(parse(R"({"model": "cone"})"), "neither a model file"));
    EXPECT_TRUE(fails_with(parse(R"({"name": "x"})"), "objects[1].model: missing"));
    EXPECT_TRUE(fails_with(parse("\n{1}"), "line 2"));
    EXPECT_TRUE(fails_with(parse_scene(R"({"version": 4, "objects": []})", {}), "newer hitlab"));
    EXPECT_TRUE(fails_with(parse(replace_all(std::string(100'000, '.'), ".", R"({"children": [)")), "nested too deep"));
}

TEST(SceneFile, NamesAnUnknownFieldInEveryObjectOfEverySample) {
    std::vector<Path> scenes{source_folder / "tests/fixtures/scene_v1.json"};
    for (const auto& entry : std::filesystem::directory_iterator(source_folder / "assets/scenes"))
        scenes.push_back(entry.path());
    for (const Path& path : scenes) {
        const std::string plain = must(read_text(path));
        std::string marked;
        std::size_t objects = 0;
        // The fixture's unknown field has an object as its value, which is not looked into.
        for (const char c : replace_all(plain, R"({"id": 7})", "7")) {
            marked += c;
            if (c == '{') marked += fmt::format(R"("odd{}": 1, )", objects++);
        }
        const std::string told =
            join(must(parse_scene(marked, path.parent_path(), {.textures = Textures::on_demand})).warnings, ",") + ",";
        for (std::size_t i = 0; i < objects; ++i) {
            const bool is_named = told.find(fmt::format("odd{}:", i)) != std::string::npos ||
                                  told.find(fmt::format("odd{},", i)) != std::string::npos;
            EXPECT_TRUE(is_named) << path << " " << i;
        }
    }
}

TEST(SceneFile, NamesWhatHasNoEffect) {
    const auto warning_for = [](std::string_view object) {
        return join(must(parse_scene(fmt::format(R"({{"objects": [{}]}})", object), {})).warnings, "\n");
    };
    EXPECT_EQ(warning_for(R"({"model": "cube", "body": {"mass": 2, "friction": null}})"), "");
    EXPECT_EQ(warning_for(R"({"model": "cube", "body": {"weight": 2}})"),
              "objects[0].body.weight: unknown field, ignored");
    EXPECT_EQ(warning_for(R"({"model": "cube", "layer": 1,)"
                          "\n"
                          R"("layer": 2})"),
              "line 2: \"layer\" is given twice, and only the last counts");
    EXPECT_TRUE(
        warning_for(R"({"model": "cube", "import": {"scale": 2}})").starts_with("objects[0].import: a built-in"));
    EXPECT_EQ(warning_for(R"({"collider": {"offset": 1, "parts": []}})"),
              "objects[0].collider.offset: unknown field, ignored");
}

TEST(ColliderFile, VersionOneOpensWholeAndRoundTrips) {
    const ColliderPtr collider =
        must(parse_collider(must(read_text(source_folder / "tests/fixtures/collider_v1.json"))));
    const ColliderPtr again = must(parse_collider(collider_text(*collider)));
    const std::vector<Vec3> highest{{0.5, 1, 0.5}, {3.5, 1.5, 0.5}, {6.25, 1.25, 0.25}, {10, 1, 1}, {13, 1, 0}};
    ASSERT_EQ(again->parts().size(), highest.size());
    for (std::size_t i = 0; i < highest.size(); ++i) EXPECT_TRUE(close(bounds(again->parts()[i]).max, highest[i]));
    EXPECT_TRUE(fails_with(
        parse_collider(R"({"parts": [{"type": "mesh", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 1]]}]})"),
        "parts[0].triangles[0]: vertex index out of range"));
}

TEST(FileNames, AnyTextBecomesOneThatWindowsTakes) {
    EXPECT_EQ(as_file_name("ns:Crate|Body/1?\n.glb"), "ns_Crate_Body_1__.glb");
    EXPECT_EQ(as_file_name("Aux.collider.json"), "Aux_.collider.json");
    EXPECT_EQ(as_file_name("com1"), "com1_");
    for (const char* name : {"auxiliary.stl", "comb.stl", "木箱 1.obj", ""}) EXPECT_EQ(as_file_name(name), name);
}

TEST(ModifiedTime, TellsWritesApartWithinASecond) {
    const ScratchFolder scratch;
    const FileTime first = modified_time(scratch.write("a.obj", "1"));
    EXPECT_LT(abs(first - last_write_time(scratch.path / "a.obj")), std::chrono::seconds(1));
    // Whole seconds could tell only one of these pairs apart.
    for (FileTime before = first; const char* text : {"2", "3"}) {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        const FileTime after = modified_time(scratch.write("a.obj", text));
        EXPECT_GT(after, std::exchange(before, after));
    }
    EXPECT_EQ(modified_time(scratch.path / "none.obj"), FileTime::min());
}

TEST(WriteFiles, AFailureLeavesOlderFilesAndNothingElse) {
    const ScratchFolder scratch;
    const Path old = scratch.write("a.txt", "old");
    EXPECT_TRUE(
        fails_with(write_files({{old, "new"}, {scratch.path / "absent/b.txt", "new"}}), "b.txt: cannot write it"));
    EXPECT_EQ(must(read_text(old)), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path), {}), 1);
}

}  // namespace
}  // namespace hitlab::test
