// The clips of FBX and DAE files, against closed forms and against the poses that other programs give.

#include "core/asset/bake.hpp"
#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

constexpr int stepped_keys = 0x2, linear_keys = 0x4, cubic_keys = 0x408;

struct FbxKeys {
    std::vector<double> seconds, values;
    int flags = linear_keys;
    std::string more;
};

/// A text FBX in metres. Its node 1 has a triangle whose first vertex is (1, 0, 0), and its clip is the stack 3.
struct AnimatedFbx {
    std::string properties, objects, connections;
    int next_id = 100;

    int add(std::string_view kind, std::string_view content, int parent, std::string_view property = "") {
        objects += fmt::format("{}: {}, \"{}::n{}\", \"\" {{\n{}\n}}\n", kind, next_id, kind, next_id, content);
        connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", next_id, parent)
                                        : fmt::format("C: \"OP\",{},{},\"{}\"\n", next_id, parent, property);
        return next_id++;
    }

    static std::string property(std::string_view name, std::string_view numbers, std::string_view type = "Vector3D") {
        return fmt::format("P: \"{}\", \"{}\", \"\", \"\",{}\n", name, type, numbers);
    }

    int add_layer(const std::string& settings = "") {
        return add("AnimationLayer", "Properties70: {\n" + settings + "}", 3);
    }

    void animate(int layer, std::string_view target, char axis, const FbxKeys& keys, int object = 1) {
        const int node = add("AnimationCurveNode", "", layer);
        connections += fmt::format("C: \"OP\",{},{},\"{}\"\n", node, object, target);
        std::string times, values;
        for (const double at : keys.seconds)
            times += fmt::format("{}{:.0f}", times.empty() ? "" : ",", at * 46'186'158'000);
        for (const double value : keys.values) values += fmt::format("{}{}", values.empty() ? "" : ",", value);
        add("AnimationCurve",
            fmt::format(
                "KeyTime: *{0} {{\na: {1}\n}}\nKeyValueFloat: *{0} {{\na: {2}\n}}\nKeyAttrFlags: *1 {{\na: {3}\n}}\n"
                "KeyAttrDataFloat: *4 {{\na: 0,0,0,0\n}}\nKeyAttrRefCount: *1 {{\na: {0}\n}}\n{4}",
                keys.seconds.size(), times, values, keys.flags, keys.more),
            node, fmt::format("d|{}", axis));
    }

    [[nodiscard]] AssetTree read(double seconds = 0) const {
        const ScratchFolder folder;
        return must(
            read_tree(folder.write("a.fbx", fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXHeaderVersion: 1003
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
P: "UnitScaleFactor", "double", "", "",100
}}
}}
Objects: {{
Model: 1, "Model::<x>", "Mesh" {{
Properties70: {{
{}}}
}}
Geometry: 2, "Geometry::g", "Mesh" {{
Vertices: *9 {{
a: 1,0,0,0,1,0,0,0,1
}}
PolygonVertexIndex: *3 {{
a: 0,1,-3
}}
}}
AnimationStack: 3, "AnimStack::Move", "" {{
Properties70: {{
P: "LocalStop", "KTime", "", "",{:.0f}
}}
}}
{}}}
Connections: {{
C: "OO",1,0
C: "OO",2,1
{}}}
)",
                                                        properties, seconds * 46'186'158'000, objects, connections))));
    }
};

std::vector<Vec3> posed_vertices(const AssetTree& tree, std::size_t clip, double seconds) {
    return must(bake(tree, TreePose::in_clip(tree, tree.clips.at(clip), seconds))).mesh.vertices;
}

::testing::AssertionResult tip_is_at(const AssetTree& tree, double seconds, const Vec3& place, std::size_t clip = 0) {
    return close(posed_vertices(tree, clip, seconds)[0], place, 1e-3);
}

::testing::AssertionResult refuses_its_clip(const AssetTree& tree, std::string_view words) {
    const std::string warnings = join(tree.warnings, "; ");
    if (tree.clips.empty() && warnings.find("left out clip \"Move\"") != std::string::npos &&
        warnings.find(words) != std::string::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << tree.clips.size() << " clips, and the warnings: " << warnings;
}

AssetTree rising_fbx(const FbxKeys& keys, double seconds = 0) {
    AnimatedFbx file;
    file.animate(file.add_layer(), "Lcl Translation", 'Y', keys);
    return file.read(seconds);
}

TEST(FbxClips, KeysAreSteppedLinearOrCubic) {
    for (const double t : {0.1, 0.45, 0.99}) {
        EXPECT_TRUE(tip_is_at(rising_fbx({{0, 1}, {0, 2}, stepped_keys}), t, {1, 0, 0}));
        EXPECT_TRUE(tip_is_at(rising_fbx({{0, 1}, {0, 2}, linear_keys}), t, {1, 2 * t, 0}));
        EXPECT_TRUE(tip_is_at(rising_fbx({{0, 1}, {0, 2}, cubic_keys}), t, {1, 2 * t * t * (3 - 2 * t), 0}));
    }
    const AssetTree stepped = rising_fbx({{0, 0.1, 1}, {0, 2, 3}, stepped_keys});
    EXPECT_TRUE(tip_is_at(stepped, 0.1, {1, 2, 0}));
    EXPECT_EQ(stepped.nodes[0].name, "<x>");
}

TEST(FbxClips, ACurveGoesOnAsItsExtrapolationSays) {
    for (const auto& [type, height] : {std::pair{'C', 1.0}, {'K', 1.25}, {'R', 0.25}, {'A', 1.25}, {'M', 0.75}}) {
        const std::string after = fmt::format("Post-Extrapolation: {{\nType: {}\nRepetition: -1\n}}", type);
        EXPECT_TRUE(tip_is_at(rising_fbx({{0, 1}, {0, 1}, linear_keys, after}, 3), 1.25, {1, height, 0})) << type;
    }
}

TEST(FbxClips, EulerAnglesTurnAllTheWayRoundTheirPivotAfterThePreRotation) {
    AnimatedFbx file{AnimatedFbx::property("RotationActive", "1", "bool") +
                     AnimatedFbx::property("PreRotation", "90,0,0") + AnimatedFbx::property("RotationPivot", "-1,0,0")};
    file.animate(file.add_layer(), "Lcl Rotation", 'Z', {{0, 1}, {0, 720}});
    const AssetTree tree = file.read();
    for (const double t : {0.1, 0.3, 0.8})
        EXPECT_TRUE(tip_is_at(tree, t, {2 * std::cos(4 * pi * t) - 1, 0, 2 * std::sin(4 * pi * t)}));
}

TEST(FbxClips, EulerAnglesApplyInTheirOwnOrder) {
    // A quarter turn about X and one about Z take (1, 0, 0) to Y in the order XYZ, and to Z in the order ZYX.
    for (const auto& [order, place] : {std::pair{"0", Vec3(0, 1, 0)}, {"5", Vec3(0, 0, 1)}}) {
        AnimatedFbx file{AnimatedFbx::property("RotationActive", "1", "bool") +
                         AnimatedFbx::property("RotationOrder", order, "enum") +
                         AnimatedFbx::property("Lcl Rotation", "90,0,0")};
        file.animate(file.add_layer(), "Lcl Rotation", 'Z', {{0, 1}, {0, 90}});
        EXPECT_TRUE(tip_is_at(file.read(), 1, place));
    }
}

TEST(FbxClips, LayersAddOrOverrideByTheirWeight) {
    const auto setting = [](const char* name, const char* value) {
        return AnimatedFbx::property(name, value, "Number");
    };
    for (const auto& [settings, height] :
         {std::pair{setting("BlendMode", "0"), 2.0}, {setting("BlendMode", "2"), 1.75}, {setting("Mute", "1"), 1.0}}) {
        AnimatedFbx file;
        file.animate(file.add_layer(), "Lcl Translation", 'Y', {{0, 1}, {0, 2}});
        file.animate(file.add_layer(settings + setting("Weight", "25")), "Lcl Translation", 'Y', {{0, 1}, {4, 4}});
        EXPECT_TRUE(tip_is_at(file.read(), 0.5, {1, height, 0})) << settings;
    }
}

TEST(FbxClips, ABlendShapeWithoutNormalsMovesItsVertices) {
    AnimatedFbx file;
    file.objects = R"(Deformer: 4, "Deformer::face", "BlendShape" {
}
Deformer: 5, "SubDeformer::smile", "BlendShapeChannel" {
DeformPercent: 10
}
Geometry: 6, "Geometry::smile", "Shape" {
Indexes: *1 {
a: 0
}
Vertices: *3 {
a: 0,2,0
}
}
)";
    file.connections = "C: \"OO\",4,2\nC: \"OO\",5,4\nC: \"OO\",6,5\n";
    file.animate(file.add_layer(), "DeformPercent", 'X', {{0, 1}, {0, 100}}, 5);
    const AssetTree tree = file.read();
    EXPECT_TRUE(close(must(bake(tree, TreePose::at_rest(tree))).mesh.vertices[0], {1, 0.2, 0}));
    EXPECT_TRUE(tip_is_at(tree, 0.75, {1, 1.5, 0}));
}

TEST(FbxClips, AControlRigAndCustomPropertiesAreIgnored) {
    AnimatedFbx file{
        AnimatedFbx::property("Tint", "1,0,0,1", "ColorAndAlpha") + AnimatedFbx::property("Cue", "5", "KTime"),
        "Model: 4, \"Model::handle\", \"IKEffector\" {\nVersion: 232\n}\n", "C: \"OO\",4,1\n"};
    file.animate(file.add_layer(), "Lcl Translation", 'Y', {{0, 1}, {0, 2}});
    EXPECT_TRUE(tip_is_at(file.read(), 0.5, {1, 1, 0}));
}

TEST(FbxClips, AMillionKeysAreRead) {
    FbxKeys keys;
    for (int i = 0; i < 1'000'000; ++i) {
        keys.seconds.push_back(i / 1000.0);
        keys.values.push_back(i % 2);
    }
    EXPECT_TRUE(tip_is_at(rising_fbx(keys), 2.0005, {1, 0.5, 0}));
}

TEST(FbxClips, WhatCannotBePlayedIsLeftOutByName) {
    constexpr double hundred_hours = 360'000;
    EXPECT_TRUE(tip_is_at(rising_fbx({{0, hundred_hours}, {0, 2}}), hundred_hours / 2, {1, 1, 0}));
    EXPECT_TRUE(refuses_its_clip(rising_fbx({{0, hundred_hours + 0.01, hundred_hours + 1}, {0, 2, 0}}), "too long"));
    EXPECT_TRUE(refuses_its_clip(
        rising_fbx({{0, 0.01}, {0, 1}, linear_keys, "Post-Extrapolation: {\nType: R\n}"}, hundred_hours), "repeats"));
    EXPECT_TRUE(refuses_its_clip(rising_fbx({{1, 0}, {0, 2}}), "not in order"));

    AnimatedFbx cycle;
    const int outer = cycle.add_layer();
    cycle.animate(outer, "Lcl Translation", 'Y', {{0, 1}, {0, 2}});
    cycle.connections += fmt::format("C: \"OO\",{},{}\n", outer, cycle.add("AnimationLayer", "", outer));
    EXPECT_TRUE(refuses_its_clip(cycle.read(), "nested"));
}

/// Reads a DAE whose triangle starts at (1, 0, 0), and whose node is lifted by keys at 0, 1 and 2 s.
AssetTree rising_dae(std::string_view interpolation, std::string_view clips = "") {
    const auto source = [](const char* id, const char* numbers, int stride) {
        return fmt::format(
            R"(<source id="{0}"><float_array id="{0}a" count="{3}">{1}</float_array><technique_common><accessor source="#{0}a" count="3" stride="{2}">)"
            R"(<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>)",
            id, numbers, stride, 3 * stride);
    };
    const ScratchFolder folder;
    return must(read_tree(folder.write(
        "a.dae", fmt::format(R"(<COLLADA version="1.4.1">
<library_geometries><geometry id="g"><mesh>{0}<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_animations><animation id="Move" name="Move">{1}{2}{3}{4}<source id="i"><Name_array>{5} {5} {5}</Name_array></source>
<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#y"/><input semantic="INTERPOLATION" source="#i"/>
<input semantic="IN_TANGENT" source="#in"/><input semantic="OUT_TANGENT" source="#out"/></sampler>
<channel source="#s" target="n/move.Y"/></animation></library_animations>{6}
<library_visual_scenes><visual_scene id="scene"><node id="n"><translate sid="move">0 0 0</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                             source("p", "1 0 0 0 1 0 0 0 1", 3), source("t", "0 1 2", 1), source("y", "0 2 0", 1),
                             source("in", "-0.3333333 0 0.6666667 2 1.6666667 0", 2),
                             source("out", "0.3333333 0 1.3333333 2 2.3333333 0", 2), interpolation, clips))));
}

TEST(DaeClips, SamplersInterpolateAsTheySay) {
    const double t = 0.3;
    EXPECT_TRUE(tip_is_at(rising_dae("STEP"), t, {1, 0, 0}));
    EXPECT_TRUE(tip_is_at(rising_dae("LINEAR"), t, {1, 2 * t, 0}));
    EXPECT_TRUE(tip_is_at(rising_dae("BEZIER"), t, {1, 2 * t * t * (3 - 2 * t), 0}));
    EXPECT_TRUE(refuses_its_clip(rising_dae("BSPLINE"), "BSPLINE"));
}

TEST(DaeClips, ANamedClipIsItsOwnStretchOfTime) {
    const AssetTree tree = rising_dae("LINEAR", R"(<library_animation_clips>
<animation_clip name="Up" start="0" end="1"><instance_animation url="#Move"/></animation_clip>
<animation_clip name="Down" start="1" end="2"><instance_animation url="#Move"/></animation_clip></library_animation_clips>)");
    ASSERT_EQ(tree.clips.size(), 2);
    EXPECT_EQ(tree.clips[1].name, "Down");
    EXPECT_EQ(tree.clips[1].seconds, 1);
    EXPECT_TRUE(tip_is_at(tree, 0.25, {1, 0.5, 0}, 0));
    EXPECT_TRUE(tip_is_at(tree, 0.25, {1, 1.5, 0}, 1));
}

TEST(FbxClips, RealFilesHaveTheirReferencePoses) {
    SKIP_WITHOUT_DATA();
    const Path folder = data_folder() / "models/characters/fbx";
    const JsonDocument poses = must(JsonDocument::parse("{\"poses\": " + must(read_text(folder / "poses.json")) + "}"));
    ASSERT_FALSE(poses.root()["poses"].items().empty());
    for (const JsonView& pose : poses.root()["poses"].items()) {
        const AssetTree tree = must(read_tree(folder / pose["file"].string()));
        const auto clip = std::ranges::find(tree.clips, pose["clip"].string(), &Clip::name);
        const std::vector<Vec3> vertices = posed_vertices(tree, clip - tree.clips.begin(), pose["at"].number());
        for (const JsonView& point : pose["points"].items()) {
            const auto gap = [wanted = point.vec3()](const Vec3& vertex) { return distance(vertex, wanted); };
            EXPECT_LE(gap(std::ranges::min(vertices, {}, gap)), pose["tolerance"].number())
                << pose["file"].string() << " at " << pose["at"].number();
        }
    }
}

}  // namespace
}  // namespace hitlab::test
