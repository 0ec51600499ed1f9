#include <tuple>

#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/io/models/flat_readers.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

const Path assimp_models = "/usr/share/assimp/models";

TEST(ObjFile, EveryCaseGivesItsExpectedResult) {
    const Path folder = source_folder / "tests/core/io/obj_cases";
    const std::string table = must(read_text(folder / "expected.tsv"));
    std::string_view rest = table;
    take_line(rest);
    int cases = 0;
    for (; !rest.empty(); ++cases) {
        const auto cells = split(take_line(rest), '\t');
        SCOPED_TRACE(cells[0]);
        const auto model = read_model(folder / cells[0]);
        if (cells[1] == "refuse") {
            for (const std::string_view words : split(cells[3], ',')) EXPECT_TRUE(fails_with(model, trim(words)));
            continue;
        }
        EXPECT_EQ(std::to_string(must(model).mesh.triangles.size()), cells[1]);
        EXPECT_NEAR(model->mesh.area() / must(parse_number(cells[2])), 1, 1e-8);
        EXPECT_TRUE(cells[4].find("warn") == std::string_view::npos || !model->warnings.empty());
        EXPECT_TRUE(!cells[4].starts_with("material grey") || model->materials.at(0).color == rgb(0x808080));
    }
    EXPECT_GT(cases, 60);
}

TEST(ObjFile, KeepsEveryDigitAndRefusesWhatItWouldMisread) {
    EXPECT_EQ(must(parse_obj("v 0.3 5400000.456 1e-7\nv 1 0 0\nv 0 1 0 # a\\\nf 1 2 3")).mesh.vertices[0],
              Vec3(0.3, 5400000.456, 1e-7));
    EXPECT_TRUE(fails_with(parse_obj("v 0 0 1.#INF"), "not a finite number, line 1"));
    EXPECT_TRUE(fails_with(parse_obj("v 1,000 0.5 0"), "mix decimal points and commas"));
    EXPECT_TRUE(fails_with(parse_obj("v 0 0 0\nv1 0 0"), "expected a space"));
    EXPECT_TRUE(fails_with(parse_obj("v 0 0 0\nf 1 1.5 1"), "not a vertex index"));
    EXPECT_TRUE(fails_with(parse_obj("v 0 0 0\nf 1 1 -2"), "index -2 out of range"));
}

TEST(ObjFile, ReadsGroupsAndLooksAndSetsHelpersAside) {
    const ScratchFolder scratch;
    scratch.write("Looks.MTL", "newmtl red paint\r\nKd 1,0 0 0\r\nnewmtl skin\r\nmap_Kd C:\\art\\skin.png\r\n");
    must(write_png(scratch.path / "skin.png", Image::filled(2, 3, rgb(0x123456))));
    const Model model = must(read_model(scratch.write(
        "a.obj",
        "mtllib looks.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nvt 0.25 0\nvn 0 0 1\no UCX_door_00\nf 1 2 4\n"
        "o door left\nusemtl red paint\nf 1 2 3\no door_LOD1\nf 1 2 4\no melody2\nusemtl skin\nf 1/1/1 3/-1/1 "
        "2/1/1\n")));
    EXPECT_EQ(model.groups, (std::vector<std::string>{"door left", "melody2"}));
    EXPECT_EQ(model.mesh.bounds().max, Vec3(1, 1, 0));
    EXPECT_EQ(model.collision_meshes.at(0).name, "UCX_door_00");
    EXPECT_EQ(model.materials.at(0).color, rgb(0xff0000));
    EXPECT_EQ(model.materials.at(1).texture->at(1, 2), rgb(0x123456));
    EXPECT_EQ(model.colors.at(0), rgb(0xff0000));
    EXPECT_EQ(model.uvs.values.at(model.uvs.index(1, 1)), glm::vec2(0.25, 1));
    EXPECT_TRUE(model.warnings.empty());
}

TEST(ObjFile, NamesInALegacyCodePageStayApartAndFindTheirFiles) {
    const ScratchFolder scratch;
    scratch.write("Türen.mtl", "newmtl gr\xFCn\nKd 0 1 0\nnewmtl gr\xE4n\nKd 1 0 0\n");
    const Path path = scratch.write("a.obj",
                                    "mtllib T\xFCren.mtl\nv 0 0 0\nv 1 0 0\nv 0 1\xA0 0\no T\xFCr\nusemtl gr\xFCn\n"
                                    "f 1 2 3\no T\xF6r\nusemtl gr\xE4n\nf 1 3 2\n");
    const Model model = must(read_model(path));
    EXPECT_EQ(model.mesh.area(), 1);
    EXPECT_EQ(model.groups, (std::vector<std::string>{"T\uFFFDr", "T\uFFFDr"}));
    EXPECT_EQ(model.materials.at(0).color, rgb(0x00ff00));
    EXPECT_EQ(model.materials.at(1).color, rgb(0xff0000));
    EXPECT_EQ(join(model.warnings, "\n"),
              "names such as \"T\uFFFDr\" are not UTF-8; save the file as UTF-8 to keep them");

    // With two candidates, neither is taken.
    scratch.write("Tören.mtl", "newmtl other\n");
    EXPECT_EQ(must(read_model(path)).warnings.at(0), "material library T\uFFFDren.mtl is missing");
}

TEST(ModelFormats, Utf16WithoutAMarkIsRefusedWithAdvice) {
    const ScratchFolder scratch;
    std::string bytes;
    for (const char c : std::string_view("solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n")) bytes += {c, '\0'};
    for (const std::string_view extension : model_file_extensions)
        EXPECT_TRUE(fails_with(read_model(scratch.write(fmt::format("a{}", extension), bytes)), "save it as UTF-8"))
            << extension;
}

TEST(ObjFile, AssimpsFolderLoadsOrIsRefusedForACause) {
    if (!exists(assimp_models)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const std::map<std::string, std::string> refused{{"testpoints", "points only"},
                                                     {"point_cloud", "point cloud"},
                                                     {"testline", "lines only"},
                                                     {"number_formats", "line "}};
    for (const auto& entry : std::filesystem::directory_iterator(assimp_models / "OBJ")) {
        if (extension_of(entry.path()) != ".obj") continue;
        const auto cause = refused.find(entry.path().stem().string());
        EXPECT_TRUE(cause == refused.end() ? must(read_model(entry.path())).mesh.area() > 0
                                           : fails_with(read_model(entry.path()), cause->second))
            << entry.path();
    }
    EXPECT_EQ(must(read_model(assimp_models / "OBJ/box_UTF16BE.obj")).mesh.area(), 6);
}

TEST(ModelFile, OtherFormatsGiveTheSameCube) {
    if (!exists(assimp_models)) GTEST_SKIP() << "assimp-testmodels is not installed";
    for (const char* name : {"PLY/cube.ply", "PLY/cube_binary.ply", "glTF2/BoxTextured-glTF/BoxTextured.gltf",
                             "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb"}) {
        const Model model = must(read_model(assimp_models / name));
        EXPECT_NEAR(must(inspect(model.mesh).volume), 1, 1e-6) << name;
        EXPECT_TRUE(name[0] == 'P' || model.materials.at(0).texture) << name;
    }
    const double text_area = must(read_model(assimp_models / "STL/Spider_ascii.stl")).mesh.area();
    EXPECT_NEAR(must(read_model(assimp_models / "STL/Spider_binary.stl")).mesh.area() / text_area, 1, 1e-4);
}

TEST(ModelFile, AZUpFbxInCentimetresWithAnOffsetPivotStandsRight) {
    // The mesh spans (0, 0, 0) to (100, 200, 300). It is turned 90 degrees about Z at (100, 0, 0), and moved by (10,
    // 20, 30).
    const Model model = must(read_model(source_folder / "tests/fixtures/z_up_centimetres.fbx"));
    EXPECT_TRUE(close(model.mesh.bounds().min, {-0.9, 0.3, -0.2}, 1e-6));
    EXPECT_TRUE(close(model.mesh.bounds().max, {1.1, 3.3, 0.8}, 1e-6));
    EXPECT_NEAR(model.mesh.signed_volume(), 1, 1e-6);
    EXPECT_EQ(model.declared.up_axis(), "z");
    EXPECT_EQ(model.declared.scale, 0.01);
    EXPECT_EQ(model.groups, std::vector<std::string>{"wedge"});
    EXPECT_EQ(model.collision_meshes.size(), 1U);
}

TEST(ModelFile, AnStlOrPlyThatIsCutOffIsRefused) {
    const ScratchFolder scratch;
    const std::string facet =
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    const std::string layout =
        " 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\nproperty uchar z\nelement face 2\nproperty list "
        "uchar uchar vertex_indices\nend_header\n";
    using namespace std::string_literals;
    const std::string binary_facet =
        std::string(24, 0) + "\0\0\x80\x3f"s + std::string(12, 0) + "\0\0\x80\x3f"s + std::string(6, 0);
    const std::string text_stl = "solid a\n" + facet + facet + "endsolid a\n";
    const std::string binary_stl = std::string(80, ' ') + "\2\0\0\0"s + binary_facet + binary_facet;
    for (const auto& [name, bytes, lost] :
         {std::tuple("text.stl", text_stl, 11 + facet.size()),
          {"binary.stl", binary_stl, 50},
          {"text.ply", fmt::format("ply\nformat ascii{}0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 0 2 1\n", layout), 3},
          {"binary.ply",
           fmt::format("ply\nformat binary_little_endian{}", layout) + "\0\0\0\1\0\0\0\1\0\3\0\1\2\3\0\2\1"s, 1}}) {
        EXPECT_EQ(must(read_model(scratch.write(name, bytes))).mesh.area(), 1) << name;
        EXPECT_TRUE(fails_with(read_model(scratch.write(name, bytes.substr(0, bytes.size() - lost))), "cut off"))
            << name;
    }
}

TEST(ModelFile, LoadingCanBeCancelled) {
    Progress progress;
    progress.cancel();
    EXPECT_TRUE(
        fails_with(parse_obj(replace_all(std::string(10'000, '.'), ".", "v 0 0 0\n"), {}, &progress), "cancelled"));
}

}  // namespace
}  // namespace hitlab::test
