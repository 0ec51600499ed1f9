#include "core/asset/bake.hpp"
#include "core/base/text.hpp"
#include "core/io/models/flat_readers.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

Vec3 listed_vector(std::string_view text) {
    const auto numbers = split(text, ',');
    return {must(parse_number(numbers[0])), must(parse_number(numbers[1])), must(parse_number(numbers[2]))};
}

TEST(ModelFile, EveryCaseOfOtherFormatsGivesItsExpectedResult) {
    const Path folder = source_folder / "tests/core/io/file_cases";
    const std::string table = must(read_text(folder / "expected.tsv"));
    std::string_view rest = table;
    take_line(rest);
    int cases = 0;
    for (; !rest.empty(); ++cases) {
        const auto cells = split(take_line(rest), '\t');
        SCOPED_TRACE(cells[0]);
        const Result<Model> model = read_model(folder / cells[0]);
        if (!cells[6].empty()) {
            EXPECT_TRUE(fails_with(model, cells[6]));
            continue;
        }
        const MeshReport report = inspect(must(model).mesh);
        const double tolerance = cells[0].starts_with("gltfpack") ? 1e-3 : 1e-5;
        EXPECT_EQ(std::to_string(report.triangles), cells[1]);
        EXPECT_NEAR(report.area / must(parse_number(cells[4])), 1, tolerance);
        EXPECT_NEAR(must(report.volume) / must(parse_number(cells[5])), 1, tolerance);
        const bool loses_digits = !model->warnings.empty() && model->warnings[0].starts_with("digits are lost");
        EXPECT_EQ(loses_digits, cells[0] == "fbx_survey.fbx");
        if (loses_digits) continue;
        EXPECT_TRUE(close(report.bounds.min, listed_vector(cells[2]), tolerance * report.bounds.diagonal()));
        EXPECT_TRUE(close(report.bounds.max, listed_vector(cells[3]), tolerance * report.bounds.diagonal()));
    }
    EXPECT_GT(cases, 30);
    EXPECT_TRUE(fails_with(read_model(folder / "cut64.ply"), "cut off"));
    EXPECT_TRUE(fails_with(read_model(folder / "huge2.ply"), "room for at most 4 of the 200,000,000"));
}

TEST(StlFile, TextAsPeopleSaveItReadsAndFaultsNameTheirLine) {
    const std::string facet =
        "facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1,5 0 0 vertex 1,5 +2 0 vertex 0 2 0 endloop endfacet ";
    const Model one_line = must(parse_stl("solid my part " + facet + "endsolid my part"));
    EXPECT_EQ(one_line.mesh.area(), 3);
    EXPECT_EQ(one_line.groups, std::vector<std::string>{"my part"});
    EXPECT_EQ(must(parse_stl("solid a\r" + facet + "\rendsolid\rsolid b\r" + facet + "\rendsolid\r\x1A")).groups.size(),
              2U);
    EXPECT_TRUE(fails_with(parse_stl("solid\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 nan 0\r\n"),
                           "not a finite number, or is beyond 1e+15, line 4"));
    EXPECT_TRUE(fails_with(parse_stl("solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0\nvertex 1 0 0\n"),
                           "not \"vertex\", line 5"));
    EXPECT_TRUE(
        fails_with(parse_stl("solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nendloop\n"), "three vertices"));
    EXPECT_TRUE(fails_with(parse_stl("<html>Not found</html>"), "not an STL file"));
}

TEST(StlFile, ABinaryFileWithoutACountIsReadAlsoWhenItIsPadded) {
    const std::string bytes = must(read_bytes(source_folder / "tests/core/io/file_cases/stl_count_zero.stl"));
    EXPECT_EQ(must(parse_stl(bytes + "\r\n")).mesh.area(), 23.125);
}

TEST(PlyFile, AnyOrderAndEndiannessReadAndAShortLineIsRefused) {
    using namespace std::string_literals;
    const std::string layout =
        " 1.0\nelement face 1\nproperty list uchar short vertex_index\nelement vertex 3\nproperty short z\nproperty "
        "short y\nproperty short x\nend_header\n";
    const Mesh big = must(parse_ply("ply\nformat binary_big_endian" + layout + "\3\0\0\0\1\0\2"s +
                                    "\0\0\0\0\0\0\0\0\0\0\1\0\0\0\0\2\0\0"s))
                         .mesh;
    EXPECT_EQ(big.corners(0), (Corners{Vec3(0), Vec3(256, 0, 0), Vec3(0, 2, 0)}));
    const std::string text = "ply\nformat ascii" + layout;
    EXPECT_EQ(must(parse_ply(text + "3 0 1\n2\n0 0 0\n0 0 1\n0 2 0")).mesh.area(), 1);
    EXPECT_TRUE(fails_with(parse_ply(text + "3 0 1 2\n0 0\n0 0 1\n0 2 0\n0 0 0\n"),
                           "fewer values than the header declares, line 11"));
    EXPECT_TRUE(fails_with(parse_ply(text + "3 0 1 3\n0 0 0\n0 0 1\n0 2 0\n"), "vertex index 3 out of range"));
    EXPECT_EQ(must(parse_ply(text + "3 0 1 2\n0 0 0\n0 0 1\n0 2 0\n5 5 5\n")).warnings.size(), 1U);
}

/// Returns an FBX in metres. Geometry 9 is a triangle with legs of 1 along X and Y.
std::string text_fbx(std::string_view objects, std::string_view connections) {
    return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
P: "UnitScaleFactor", "double", "Number", "",100
}}
}}
Objects: {{
Geometry: 9, "Geometry::", "Mesh" {{
Vertices: *9 {{
a: 0,0,0,1,0,0,0,1,0
}}
PolygonVertexIndex: *3 {{
a: 0,1,-3
}}
}}
{}
}}
Connections: {{
{}
}}
)",
                       objects, replace_all(std::string(connections), "C ", "\nC: \"OO\","));
}

std::string fbx_model(int id, std::string_view name, const std::vector<std::string>& properties = {}) {
    std::string text = fmt::format("Model: {}, \"Model::{}\", \"Mesh\" {{\nVersion: 232\nProperties70: {{\n", id, name);
    for (const std::string& property : properties) {
        const std::size_t mark = property.find('=');
        const std::string key = property.substr(0, mark);
        const std::string type = key == "InheritType" ? "enum" : key.starts_with("Lcl") ? key : "Vector3D";
        text += fmt::format("P: \"{}\", \"{}\", \"\", \"\",{}\n", key, type, property.substr(mark + 1));
    }
    return text + "}\n}\n";
}

Result<Model> read_as(const char* name, std::string bytes) {
    const ScratchFolder scratch;
    return read_model(scratch.write(name, std::move(bytes)));
}

TEST(FbxFile, ScaleIsInheritedByEachOfItsThreeRules) {
    // The child stands at x = 1 under a parent that stretches X by 4, and is turned a quarter about Z.
    for (const auto& [rule, size] : {std::pair{0, Vec3(1, 4, 0)}, {1, Vec3(4, 1, 0)}, {2, Vec3(1, 1, 0)}}) {
        const std::string objects =
            fbx_model(1, "parent", {"Lcl Scaling=4,1,1"}) +
            fbx_model(2, "child",
                      {"Lcl Translation=1,0,0", "Lcl Rotation=0,0,90", fmt::format("InheritType={}", rule)});
        const Aabb box = must(read_as("a.fbx", text_fbx(objects, "C 1,0 C 2,1 C 9,2"))).mesh.bounds();
        EXPECT_TRUE(close(box.size(), size, 1e-5)) << rule;
        EXPECT_NEAR(box.max.x, 4, 1e-5) << rule;
    }
}

TEST(FbxFile, AGeometricTransformMovesTheMeshButNotTheChildren) {
    const std::string objects = fbx_model(1, "parent", {"GeometricTranslation=0,0,5"}) + fbx_model(2, "child");
    const Model model = must(read_as("a.fbx", text_fbx(objects, "C 1,0 C 2,1 C 9,1 C 9,2")));
    EXPECT_EQ(model.groups, (std::vector<std::string>{"parent", "child"}));
    EXPECT_EQ(model.group_mesh(0).bounds().min.z, 5);
    EXPECT_EQ(model.group_mesh(1).bounds().max.z, 0);
}

TEST(FbxFile, ShapeKeysHaveTheirOwnWeightsAndSkinsTheirOwnBindPose) {
    const auto shape_key = [](int percent) {
        return fmt::format(
            "Deformer: 20, \"Deformer::keys\", \"BlendShape\" {{\nVersion: 100\n}}\nDeformer: 21, "
            "\"SubDeformer::tall\", \"BlendShapeChannel\" {{\nDeformPercent: {}\n}}\n"
            "Geometry: 22, \"Geometry::tall\", \"Shape\" {{\nIndexes: *1 {{\na: 2\n}}\nVertices: *3 {{\na: "
            "0,4,0\n}}\nNormals: *3 {{\na: 0,0,0\n}}\n}}\n",
            percent);
    };
    for (const int percent : {0, 25}) {
        const std::string file =
            text_fbx(fbx_model(1, "face") + shape_key(percent), "C 1,0 C 9,1 C 20,9 C 21,20 C 22,21");
        EXPECT_EQ(must(read_as("a.fbx", file)).mesh.bounds().max.y, 1 + 0.04 * percent);
    }

    // The mesh was bound at twice its size, to a bone at x = 1 that has since gone to x = 3.
    const std::string rig =
        fbx_model(1, "rig") + fbx_model(2, "body", {"Lcl Scaling=2,2,2"}) +
        fbx_model(3, "bone", {"Lcl Translation=3,0,0"}) +
        "Deformer: 30, \"Deformer::skin\", \"Skin\" {\nVersion: 101\n}\nDeformer: 31, \"SubDeformer::arm\", "
        "\"Cluster\" {\nIndexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\n"
        "Transform: *16 {\na: 2,0,0,0,0,2,0,0,0,0,2,0,-1,0,0,1\n}\nTransformLink: *16 {\na: "
        "1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1\n}\n}\n";
    const std::string connections = "C 1,0 C 2,1 C 3,1 C 9,2 C 30,9 C 31,30 ";
    const Aabb box = must(read_as("a.fbx", text_fbx(rig, connections + "C 3,31"))).mesh.bounds();
    EXPECT_TRUE(close(box.min, {2, 0, 0}));
    EXPECT_TRUE(close(box.max, {4, 2, 0}));
    EXPECT_TRUE(
        fails_with(read_as("a.fbx", text_fbx(rig, connections)), "joint of the skin cluster \"arm\" is missing"));
}

TEST(FbxFile, CyclesDepthAndCountsAreRefusedBeforeAssimpSeesThem) {
    EXPECT_TRUE(fails_with(read_as("a.fbx", text_fbx(fbx_model(1, "a") + fbx_model(2, "b"), "C 1,0 C 2,1 C 1,2 C 9,2")),
                           "cycle"));
    std::string objects, connections = "C 10,0 C 9,10 ";
    for (int id = 10; id < 2000; ++id) {
        objects += fbx_model(id, "link");
        connections += fmt::format("C {},{} ", id + 1, id);
    }
    EXPECT_TRUE(fails_with(read_as("a.fbx", text_fbx(objects, connections)), "nested more than 1024 deep"));
    const std::string plain = text_fbx(fbx_model(1, "a"), "C 1,0 C 9,1");
    EXPECT_TRUE(fails_with(read_as("a.fbx", replace_all(plain, "*9", "*900000000")), "count of 900000000 in Vertices"));
    EXPECT_TRUE(fails_with(read_as("a.fbx", plain.substr(0, plain.size() - 4)), "cut off"));
}

/// Returns a DAE in centimetres with Z up. Geometry "flat" is a triangle with legs of 100 along X and Z, and "tall" is
/// twice as high.
std::string dae_text(std::string_view libraries, std::string_view nodes) {
    const auto geometry = [](const char* id, int height) {
        return fmt::format(
            R"(<geometry id="{0}" name="{0}"><mesh><source id="{0}-p"><float_array id="{0}-a" count="9"> 0 0 0 100 0 0 0 0 {1} </float_array>
            <technique_common><accessor source="#{0}-a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
            <vertices id="{0}-v"><input semantic="POSITION" source="#{0}-p"/></vertices><triangles count="1"><input semantic="VERTEX" source="#{0}-v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>)",
            id, height);
    };
    return fmt::format(
        R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries>{}{}</library_geometries>{}<library_visual_scenes><visual_scene id="scene">{}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
        geometry("flat", 100), geometry("tall", 200), libraries, nodes);
}

TEST(DaeFile, ItsUnitAxesInstancesAndMorphsAreApplied) {
    const ScratchFolder scratch;
    const AssetTree tree = must(read_tree(
        scratch.write("a.dae", dae_text("", R"(<node id="a" name="left wing"><instance_geometry url="#flat"/></node>
        <node id="b" name="right wing"><translate>0 300 0</translate><instance_geometry url="#flat"/></node>)"))));
    const Model model = must(bake(tree, TreePose::at_rest(tree)));
    EXPECT_EQ(model.groups, (std::vector<std::string>{"left wing", "right wing"}));
    EXPECT_EQ(tree.meshes.size(), 1U);
    EXPECT_TRUE(close(model.mesh.bounds().min, {0, 0, -3}, 1e-15));
    EXPECT_TRUE(close(model.mesh.bounds().max, {1, 1, 0}, 1e-15));

    for (const double weight : {0.0, 0.5}) {
        const std::string morph =
            fmt::format(R"(<library_controllers><controller id="m"><morph source="#flat" method="NORMALIZED">
            <source id="t"><IDREF_array id="t-a" count="1">tall</IDREF_array><technique_common><accessor source="#t-a" count="1"><param name="IDREF" type="IDREF"/></accessor></technique_common></source>
            <source id="w"><float_array id="w-a" count="1">{}</float_array><technique_common><accessor source="#w-a" count="1"><param name="MORPH_WEIGHT" type="float"/></accessor></technique_common></source>
            <targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets></morph></controller></library_controllers>)",
                        weight);
        EXPECT_NEAR(must(read_as("a.dae", dae_text(morph, R"(<node id="a"><instance_controller url="#m"/></node>)")))
                        .mesh.bounds()
                        .max.y,
                    1 + weight, 1e-9);
    }
}

TEST(DaeFile, ASkinFromBlenderStaysWhereBlenderShowsIt) {
    const Path path = "/usr/share/assimp/models/Collada/box_nested_animation.dae";
    if (!exists(path)) GTEST_SKIP() << "assimp-testmodels is not installed";
    EXPECT_TRUE(close(must(read_model(path)).mesh.bounds().center(), {0, 1, 0}, 1e-5));
}

TEST(DaeFile, CyclesDepthAndCountsAreRefusedBeforeAssimpSeesThem) {
    EXPECT_TRUE(fails_with(
        read_as("a.dae", dae_text("", R"(<node id="a"><node id="b"><instance_node url="#a"/></node></node>)")),
        "cycle"));
    const std::string deep =
        replace_all(std::string(50'000, '.'), ".", "<node>") + replace_all(std::string(50'000, '.'), ".", "</node>");
    EXPECT_TRUE(fails_with(read_as("a.dae", dae_text("", deep)), "nested more than 1024 deep"));
    const std::string plain = dae_text("", R"(<node id="a"><instance_geometry url="#flat"/></node>)");
    EXPECT_TRUE(fails_with(read_as("a.dae", replace_all(plain, "count=\"9\"", "count=\"2000000000\"")),
                           "larger than the file"));
    EXPECT_TRUE(fails_with(read_as("a.dae", plain.substr(0, 600)), "cut off"));
}

}  // namespace
}  // namespace hitlab::test
