#include "core/ops/batch.hpp"

#include "core/base/text.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/shapes.hpp"
#include "core/view/draw/palette.hpp"
#include "core/view/paint/sheet.hpp"
#include "tests/support/props.hpp"

namespace hitlab::test {
namespace {

using namespace ops;
using Status = BatchRow::Status;

class Batch : public ::testing::Test {
protected:
    Batch() { scratch.write("in/crate.obj", crate_obj()); }

    BatchReport run(Reuse reuse = Reuse::if_valid) {
        return must(ops::run(BatchRequest{in, out, settings, to, reuse}));
    }
    static Result<BatchReport> export_folder(const Path& folder, const Path& out_folder, const ExportFormat& format) {
        return ops::run(
            BatchRequest{.folder = folder, .out_folder = out_folder, .to = {&format}, .reuse = Reuse::only});
    }
    Status status() { return run().rows.at(0).status; }
    void export_to(std::string_view name) {
        to.format = &*std::ranges::find(export_formats(), name, &ExportFormat::name);
    }
    [[nodiscard]] Vec3 written_size() const {
        return must(read_text(out / "crate.collider.json").and_then(parse_collider))->bounds().size();
    }
    /// Stores a box called `name` as placed by hand, among the models.
    void place_by_hand(const Path& model, const std::string& name) {
        StoredFit fit{.is_by_hand = true, .is_accepted = true};
        must(fit.set_collider(*make_named_collider({{Box{Vec3(0.5), Vec3(0.5)}, name}})));
        fit.mark_chosen_now();
        const FitStore store({in});
        must(store.write(model, fit));
        must(store.write(model, find_collider(in, model, store, {}).fit));
    }
    [[nodiscard]] std::string written_name(const Path& output) const {
        return must(read_text(out / output).and_then(parse_collider))->parts().at(0).name;
    }
    static bool mentions(const std::vector<std::string>& warnings, std::string_view words) {
        return join(warnings, "\n").find(words) != std::string::npos;
    }

    ScratchFolder scratch;
    Path in = scratch.path / "in", out = scratch.path / "out";
    FitSettings settings{.options = {.kind = ColliderKind::hull}};
    ExportSettings to;
};

std::string slab_obj(double top) {
    std::string text;
    const Mesh slab = box_mesh(Aabb{Vec3(0), {8, top, 8}});
    for (const Vec3& v : slab.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const auto& [a, b, c] : slab.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    return text;
}

TEST_F(Batch, TwoTilesWhoseFloorsDoNotMeetFailTogether) {
    settings = {};
    const FitStore store({in});
    for (const auto& [name, top] : {std::pair("high.obj", 0.209), {"low.obj", 0.192}}) {
        scratch.write(std::string("in/") + name, slab_obj(0.2));
        StoredFit fit{.is_by_hand = true};
        must(fit.set_collider(*make_collider({Box{{4, top / 2, 4}, {4, top / 2, 4}}})));
        fit.mark_chosen_now();
        must(store.write(name, fit));
    }
    scratch.write("in/other_level.obj", slab_obj(0.3));
    std::map<Path, std::string> problems;
    for (const BatchRow& row : run().rows) problems[row.model] = row.problem;
    EXPECT_TRUE(problems["high.obj"].starts_with("Its floor meets that of low.obj with a step of 1.7 cm"))
        << problems["high.obj"];
    EXPECT_EQ(problems["low.obj"] + problems["other_level.obj"] + problems["crate.obj"], "");
    EXPECT_TRUE(split(must(read_text(out / "summary.csv")), '\n').at(1).starts_with("high.obj,"));
    remove(in / "low.obj");
    EXPECT_EQ(run().shortfall, "");
}

TEST_F(Batch, AFitThatFailsTodaysChecksIsMadeAgainUnlessItWasAccepted) {
    settings = {};
    scratch.write("in/crate.obj", slab_obj(0.2));
    run();
    const FitStore store({out});
    for (const bool is_accepted : {true, false}) {
        std::vector<std::string> warnings;
        StoredFit fit = must(store.read("crate.obj", settings, warnings));
        must(fit.set_collider(*make_collider({Box{{4, 0.125, 4}, {4, 0.125, 4}}})));
        fit.is_accepted = is_accepted;
        must(store.write("crate.obj", fit));
        run();
        EXPECT_NEAR(written_size().y, is_accepted ? 0.25 : 0.2, 1e-6);
    }
}

TEST_F(Batch, AModelsOwnBodyPlayerAndOmissionsAreStoredAndExported) {
    settings = {};
    StoredFit fit{.settings = {.leave_out = {"lid", "leaves*"}, .body = BodyType::moving}, .has_own_settings = true};
    fit.settings.options.player.height = 1.2;
    fit.mark_chosen_now();
    must(FitStore({in}).write("crate.obj", fit));
    std::vector<std::string> warnings;
    EXPECT_TRUE(must(FitStore({in}).read("crate.obj", settings, warnings)).settings == fit.settings);
    export_to("godot");
    const Path output = out / run().rows.at(0).output;
    EXPECT_NE(must(read_text(output)).find("RigidBody3D"), std::string::npos);
}

TEST_F(Batch, AnotherFormatOrAMissingFileRefitsNothing) {
    EXPECT_EQ(status(), Status::fitted);
    EXPECT_EQ(status(), Status::unchanged);
    export_to("mjcf");
    EXPECT_EQ(status(), Status::exported);
    EXPECT_EQ(status(), Status::unchanged);
    for (const Path& file : must(files_below(out, [](const Path&) { return false; })).files) {
        if (file.extension() != ".xml" && file.extension() != ".stl" && file.extension() != ".obj") continue;
        remove(out / file);
        EXPECT_EQ(status(), Status::exported) << file;
        EXPECT_TRUE(exists(out / file));
    }
    to.options.scale = 2;
    EXPECT_EQ(status(), Status::exported);
    settings.options.kind = ColliderKind::box;
    EXPECT_EQ(status(), Status::fitted);
    EXPECT_EQ(run(Reuse::never).rows[0].status, Status::fitted);
    EXPECT_FALSE(exists(in / ".hitlab"));
}

TEST_F(Batch, WritesUnitysImporterOnceAndAlsoOnARerun) {
    scratch.write("in/sub/other.obj", crate_obj());
    export_to("unity");
    run();
    to.options.with_importer = true;
    run();
    EXPECT_TRUE(exists(out / "HitlabColliders.cs"));
    EXPECT_FALSE(exists(out / "sub/HitlabColliders.cs"));
}

TEST_F(Batch, NoticesAChangeInAnyFileOfAModel) {
    remove(in / "crate.obj");
    scratch.write("in/crate.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0],
        "max": [5, 5, 5]}], "buffers": [{"uri": "data/points.bin", "byteLength": 36}]})");
    for (const float height : {1.0F, 4.0F}) {
        const std::array<float, 9> points{0, 0, 0, 1, 0, 0, 0, height, 0};
        scratch.write("in/data/points.bin", {reinterpret_cast<const char*>(points.data()), sizeof points});
        EXPECT_EQ(status(), Status::fitted);
        EXPECT_EQ(written_size().y, height);
    }
}

TEST_F(Batch, NoTwoModelsShareAnOutput) {
    const std::vector<Path> models{"Chair.obj", "chair.obj", "chair.obj.stl", "chair.stl", "sub/chair.obj"};
    EXPECT_EQ(output_stems(models),
              (std::vector<Path>{"Chair.obj.collider", "chair.obj.2.collider", "chair.obj.stl.collider",
                                 "chair.stl.collider", "sub/chair.collider"}));
}

TEST_F(Batch, FollowsLinksAndSaysWhatItLeavesOut) {
    if (on_windows) GTEST_SKIP() << "making a link takes special rights";
    scratch.write("elsewhere/linked.obj", crate_obj());
    create_directory_symlink(scratch.path / "elsewhere", in / "link");
    create_directory_symlink(in, in / "loop");
    for (const char* name : {"in/my.collider.test.obj", "in/crate.collider.obj", "in/statue.blend", "in/crate.png"})
        scratch.write(name, crate_obj());
    const FileList list = must(models_below(in, out));
    EXPECT_EQ(list.files, (std::vector<Path>{"crate.obj", "link/linked.obj", "my.collider.test.obj"}));
    for (const char* name : {"loop", "crate.collider.obj", "statue.blend"})
        EXPECT_TRUE(mentions(list.warnings, name)) << name;
    EXPECT_FALSE(mentions(list.warnings, "crate.png"));
}

TEST_F(Batch, NeverTakesItsOwnOutputForModels) {
    export_to("obj");
    for (const Path& folder : {in / "colliders", in, in}) {
        out = folder;
        const BatchReport batch = run();
        EXPECT_EQ(batch.rows.size(), 1U);
        EXPECT_EQ(batch.warnings, std::vector<std::string>());
    }
}

TEST_F(Batch, PassesOnWarningsAndGoesPastBadFiles) {
    scratch.write("in/crate.obj", "mtllib gone.mtl\n" + crate_obj());
    scratch.write("in/bad.obj", "v 1 2");
    for (int round = 0; round < 2; ++round) {
        const BatchReport batch = run();
        EXPECT_EQ(batch.rows[0].status, Status::failed);
        EXPECT_TRUE(mentions(batch.rows[1].warnings, "gone.mtl"));
    }
}

TEST_F(Batch, LosesNothingThatItDidNotWrite) {
    scratch.write("out/summary.csv", "mine");
    EXPECT_TRUE(mentions(run().warnings, "summary.csv.bak"));
    EXPECT_EQ(must(read_bytes(out / "summary.csv.bak")), "mine");
    EXPECT_EQ(run().warnings, std::vector<std::string>());

    scratch.write("out/crate.collider.json", "edited");
    EXPECT_TRUE(mentions(run().rows[0].warnings, "is left as it is"));
    scratch.write("in/crate.obj", crate_obj(3));
    run();
    EXPECT_EQ(must(read_bytes(out / "crate.collider.json.bak")), "edited");
    EXPECT_EQ(written_size(), Vec3(3));
}

TEST_F(Batch, PartsByHandOutlastOptionsAndAChangedModel) {
    place_by_hand("crate.obj", "mine");
    EXPECT_TRUE(run().rows[0].is_accepted);
    EXPECT_EQ(run(Reuse::never).rows[0].status, Status::unchanged);

    scratch.write("in/crate.obj", crate_obj(2));
    for (int round = 0; round < 2; ++round) EXPECT_TRUE(mentions({run().rows[0].problem}, "no longer pass"));
    EXPECT_EQ(written_name("crate.collider.json"), "mine");
    scratch.write("in/crate.obj", crate_obj());
    EXPECT_TRUE(run().rows[0].is_accepted);

    scratch.write("in/crate.obj", crate_obj(1.001));
    const BatchRow row = run().rows[0];
    EXPECT_EQ(row.problem, "");
    EXPECT_FALSE(row.is_accepted);
    EXPECT_TRUE(mentions(row.warnings, "placed by hand"));
    EXPECT_EQ(written_name("crate.collider.json"), "mine");
}

TEST_F(Batch, ADamagedStoredFitFailsItsModelAndItsOutputStays) {
    place_by_hand("crate.obj", "mine");
    scratch.write("in/other.obj", crate_obj(2));
    run();
    const std::string sound = must(read_text(in / ".hitlab/fits/crate.obj.json"));
    const std::string conflict = "<<<<<<< ours\n" + sound + "=======\n" + sound + ">>>>>>> theirs\n";
    for (const char* file : {"in/.hitlab/fits/crate.obj.json", "out/.hitlab/fits/crate.obj.json"}) {
        for (const std::string& text : {conflict, std::string(R"({"format": "hitlab-fit", "version": 2})")}) {
            scratch.write(file, text);
            const BatchReport batch = run(Reuse::never);
            EXPECT_TRUE(mentions({batch.rows[0].problem}, text == conflict ? "merge conflict" : "newer hitlab"));
            EXPECT_EQ(batch.rows[1].status, Status::fitted);
            EXPECT_EQ(must(read_text(scratch.path / file)), text);
        }
        scratch.write(file, sound);
    }
    scratch.write("in/.hitlab/fits/crate.obj.json", conflict);
    rename(in / "crate.obj", in / "box.obj");
    EXPECT_EQ(run().rows[0].status, Status::failed);
    EXPECT_EQ(written_name("crate.collider.json"), "mine");
}

TEST_F(Batch, AChoiceFollowsItsModelButNotACopy) {
    place_by_hand("crate.obj", "mine");
    run();
    scratch.write("in/copy.obj", crate_obj());
    EXPECT_EQ(run().rows[0].status, Status::fitted);

    create_directory(in / "sub");
    rename(in / "crate.obj", in / "sub/box.obj");
    const BatchReport batch = run();
    EXPECT_EQ(batch.rows[1].renamed_from, "crate.obj");
    EXPECT_TRUE(batch.rows[1].is_accepted);
    EXPECT_EQ(batch.removed, std::vector<Path>{"crate.collider.json"});
    EXPECT_EQ(written_name("sub/box.collider.json"), "mine");
    EXPECT_EQ(written_name("copy.collider.json"), "");
    EXPECT_EQ(run().rows[1].status, Status::unchanged);
}

TEST_F(Batch, TwoModelsThatSwapNamesSwapChoices) {
    scratch.write("in/large.obj", crate_obj(2));
    place_by_hand("crate.obj", "small");
    place_by_hand("large.obj", "large");
    run();
    scratch.write("in/crate.obj", crate_obj(2));
    scratch.write("in/large.obj", crate_obj());
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(run().shortfall, "");
        EXPECT_EQ(written_name("crate.collider.json"), "large");
        EXPECT_EQ(written_name("large.collider.json"), "small");
    }
}

TEST_F(Batch, RemovesOnlyItsOwnUneditedOutputsForModelsThatAreGone) {
    export_to("urdf");
    for (const char* name : {"in/gone.obj", "in/edited.obj", "more/elsewhere.obj"}) scratch.write(name, crate_obj());
    must(ops::run(BatchRequest{scratch.path / "more", out, settings, to}));
    run();
    scratch.write("out/edited.collider.urdf", "mine");
    remove(in / "gone.obj");
    remove(in / "edited.obj");
    EXPECT_TRUE(mentions(run().warnings, "edited.collider.urdf"));
    const auto files_of = [&](const char* model) {
        const FileList list = must(files_below(out, [](const Path&) { return false; }));
        return std::ranges::count_if(list.files, [&](const Path& file) { return file.string().starts_with(model); });
    };
    EXPECT_GT(files_of("crate"), 1);
    EXPECT_EQ(files_of("gone"), 0);
    EXPECT_EQ(files_of("edited"), files_of("crate"));
    EXPECT_EQ(files_of("elsewhere"), files_of("crate"));
}

TEST_F(Batch, AnExportTakesPartsThatWerePlacedAfterTheBatch) {
    export_to("godot");
    const ExportFormat& godot = *std::exchange(to.format, nullptr);
    run();
    place_by_hand("crate.obj", "mine");
    must(export_folder(out, scratch.path / "godot", godot));
    EXPECT_TRUE(mentions({must(read_text(scratch.path / "godot/crate.collider.tscn"))}, "name=\"mine\""));
}

TEST_F(Batch, ReadsAStoreOfVersion1) {
    scratch.write("in/.hitlab/fits/crate.obj.json",
                  must(read_bytes(source_folder / "tests/fixtures/stored_fit_v1.json")));
    const BatchRow row = run().rows[0];
    EXPECT_TRUE(row.is_accepted);
    EXPECT_EQ(row.status, Status::exported);
    EXPECT_EQ(written_size(), Vec3(1.02));
}

TEST_F(Batch, SummarisesTheChecksOnlyForContactAndFailuresFirst) {
    scratch.write("in/table.obj", table_obj());
    run();
    EXPECT_TRUE(must(read_text(out / "summary.csv"))
                    .starts_with("model,status,kind,parts,agreement,phantom,leak,seconds,output,problem\ntable.obj"));
    settings.options = {.parts = 1, .purpose = FitPurpose::contact};
    EXPECT_FALSE(run().rows[1].problem.empty());
    const std::string text = must(read_text(out / "summary.csv"));
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto cell = [&](std::size_t line, std::string_view column) {
        const std::vector<std::string> header = csv_cells(lines[0], ',');
        return csv_cells(lines[line], ',').at(std::ranges::find(header, column) - header.begin());
    };
    EXPECT_EQ(cell(1, "model"), "table.obj");
    EXPECT_EQ(cell(1, "passes"), "false");
    EXPECT_GT(parse_number(cell(1, "gap")), parse_number(cell(1, "max_gap")));
    for (const char* check : {"passes", "stands", "top", "straight"}) EXPECT_EQ(cell(2, check), "true") << check;
    EXPECT_EQ(cell(2, "accepted"), "false");
    EXPECT_GT(must(read_image(out / "sheet.png")).width, 2 * sheet_picture_points.x);
}

TEST_F(Batch, ExportsAFolderWithoutFitting) {
    export_to("godot");
    const ExportFormat& godot = *std::exchange(to.format, nullptr);
    EXPECT_TRUE(fails_with(export_folder(in, scratch.path / "godot", godot), "no collider files"));
    run();
    scratch.write("out/crate.collider.json", R"({"parts": [{"type": "sphere", "radius": 7}]})");
    EXPECT_EQ(must(export_folder(out, scratch.path / "godot", godot)).rows.at(0).status, Status::exported);
    EXPECT_NE(must(read_text(scratch.path / "godot/crate.collider.tscn")).find("radius = 7"), std::string::npos);
    remove(out / "crate.collider.json");
    must(export_folder(out, scratch.path / "godot", godot));
    EXPECT_NE(must(read_text(scratch.path / "godot/crate.collider.tscn")).find("ConvexPolygon"), std::string::npos);
}

TEST(Thumbnail, ShowsATextureAndSeesThroughItsHoles) {
    Model card = Model::of(grid_mesh({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}));
    card.uvs.indices = card.mesh.triangles;
    for (const Vec3& vertex : card.mesh.vertices) card.uvs.values.emplace_back((vertex.x + 1) / 2, 0.5);
    auto texture = std::make_shared<Image>(Image::filled(8, 1, rgb(0x0000ff)));
    card.materials = {{.texture = texture, .alpha_cutoff = 0.5}};
    card.runs[0].material = 0;
    const Asset asset({}, card);
    const auto blue_pixels = [&] {
        return std::ranges::count_if(
            paint_thumbnail(make_collider({MeshShape(card.mesh)}), nullptr, {}, {80, 80}, 1, &asset).pixels,
            [](Color color) { return color.b > color.r + 80; });
    };
    const auto whole = static_cast<double>(blue_pixels());
    EXPECT_GT(whole, 500);
    for (int x = 0; x < 8; x += 2) texture->at(x, 0).a = 0;
    EXPECT_NEAR(static_cast<double>(blue_pixels()) / whole, 0.5, 0.1);
}

TEST(Thumbnail, TintsTheModelWhereItsColliderIs) {
    const ColliderPtr model = make_collider({MeshShape(sphere_mesh({Vec3(0), 1}))});
    const Image bare = paint_thumbnail(model, nullptr, {}, {40, 40});
    EXPECT_EQ(bare.at(0, 0), thumbnail_background);
    EXPECT_NEAR(bare.at(20, 18).g, bare.at(20, 18).r, 6);
    // A box is green.
    const Image boxed = paint_thumbnail(model, make_collider({Box{Vec3(0), Vec3(1)}}), {}, {40, 40});
    EXPECT_GT(boxed.at(18, 22).g, boxed.at(18, 22).r + 15);
    // The ring round a mark in the middle has a radius of 7 pixels.
    const Color ring = paint_thumbnail(model, nullptr, std::array{Vec3(0)}, {40, 40}).at(26, 20);
    EXPECT_GT(ring.r, ring.g + 100);
}

}  // namespace
}  // namespace hitlab::test
