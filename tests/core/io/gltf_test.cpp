#include <meshoptimizer.h>

#include "core/asset/bake.hpp"
#include "core/io/image_file.hpp"
#include "core/io/models/gltf/gltf_file.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/gltf_builder.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

GltfBuilder one_cube_file() {
    GltfBuilder file;
    file.add_node("cube", file.add_mesh(cube_of(1)));
    return file;
}

Model baked_gltf(const GltfBuilder& file) {
    const AssetTree tree = must(must(parse_gltf(file.glb())));
    return must(bake(tree, TreePose::at_rest(tree)));
}

TEST(GltfFile, CyclesDepthAndMissingPartsAreNamed) {
    GltfBuilder cycle = one_cube_file();
    cycle.add_node("snake", -1, {}, {1});
    EXPECT_TRUE(fails_with(parse_gltf(cycle.glb()), "cycle: node \"snake\" is its own ancestor"));

    GltfBuilder deep = one_cube_file();
    for (int i = 0; i < 3000; ++i) deep.add_node("", -1, {}, {i});
    EXPECT_TRUE(fails_with(parse_gltf(deep.glb()), "nested more than 1024 deep"));

    // Each level lists the one below twice, which makes 2^40 instances of a file of a few kilobytes.
    GltfBuilder doubling = one_cube_file();
    for (int i = 0; i < 40; ++i) doubling.add_node("", -1, {}, {i, i});
    EXPECT_TRUE(fails_with(parse_gltf(doubling.glb()), "more nodes than the limit"));

    GltfBuilder lost = one_cube_file();
    lost.add_node("ghost", 7);
    EXPECT_TRUE(fails_with(parse_gltf(lost.glb()), "node \"ghost\": its mesh 7 is missing"));

    GltfBuilder nested = one_cube_file();
    nested.more = R"("extras": )" + std::string(100'000, '[') + std::string(100'000, ']') + ",";
    EXPECT_TRUE(fails_with(parse_gltf(nested.glb()), "nested more than 200 deep"));
}

TEST(GltfFile, ASkinWithAMissingJointIsRefused) {
    const auto skinned = [](std::uint32_t joint, std::string_view joints) {
        GltfBuilder file;
        const int indices = file.add_accessor(std::vector<std::uint32_t>(32, joint), "VEC4", 4);
        const int weights = file.add_accessor(std::vector<float>(32, 0.25F), "VEC4", 4);
        file.add_node("body",
                      file.add_mesh(cube_of(1), fmt::format(R"(, "JOINTS_0": {}, "WEIGHTS_0": {})", indices, weights)),
                      {}, {}, R"(, "skin": 0)");
        file.add_node("hips", -1, {{0, 3, 0}});
        file.more = fmt::format(R"("skins": [{{"joints": {}}}],)", joints);
        return file;
    };
    EXPECT_TRUE(close(baked_gltf(skinned(0, "[1]")).mesh.bounds().center(), {0, 3, 0}));
    EXPECT_TRUE(fails_with(parse_gltf(skinned(0, "[9]").glb()), "its joint, node 9, is missing"));
    EXPECT_TRUE(fails_with(parse_gltf(skinned(4, "[1]").glb()), "uses joint 4, which is missing"));
}

TEST(GltfFile, CountsLargerThanTheFileAreRefused) {
    for (const char* accessor : {R"({"bufferView": 0, "componentType": 5126, "count": 4000000000, "type": "VEC3"})",
                                 R"({"componentType": 5126, "count": 4000000000, "type": "VEC3"})"}) {
        GltfBuilder file = one_cube_file();
        file.accessors[0] = accessor;
        EXPECT_TRUE(fails_with(parse_gltf(file.glb()), "accessor 0: its count of 4,000,000,000 is larger than"));
    }
    const std::string whole = one_cube_file().glb();
    for (std::size_t size = 4; size < whole.size(); ++size) EXPECT_FALSE(parse_gltf(whole.substr(0, size))) << size;
    EXPECT_TRUE(fails_with(parse_gltf(whole.substr(0, whole.size() - 1)), "cut off"));
}

TEST(GltfFile, OnlyARequiredExtensionThatWeLackIsRefused) {
    GltfBuilder file = one_cube_file();
    file.more = R"("extensionsUsed": ["ACME_warp"], "extensionsRequired": ["KHR_materials_unlit"], "samplers": [{}],)";
    EXPECT_EQ(baked_gltf(file).mesh.area(), 6);
    file.more = R"("extensionsRequired": ["ACME_warp"],)";
    EXPECT_TRUE(fails_with(parse_gltf(file.glb()), "requires the extension ACME_warp"));
}

TEST(GltfFile, NumbersAreNotMisreadInSilence) {
    GltfBuilder file = one_cube_file();
    file.nodes[0] = R"({"mesh": 0.0, "translation": [1e1, 2.50, -0.0], "name": "caf)"
                    "\xE9"
                    R"( \"1.0\" é"})";
    EXPECT_TRUE(close(baked_gltf(file).mesh.bounds().center(), {10, 2.5, 0}));
    EXPECT_EQ(baked_gltf(file).groups.at(0), "caf\uFFFD \"1.0\" é");
    for (const char* node :
         {R"({"mesh": 0, "translation": [null, 1, 2]})", R"({"mesh": 0, "translation": [1, null, 2]})",
          R"({"mesh": 0, "scale": 2})", R"({"mesh": "0"})", R"({"mesh": 0, "rotation": [0, 0, 1]})"}) {
        file.nodes[0] = node;
        EXPECT_TRUE(fails_with(parse_gltf(file.glb()), "node")) << node;
    }
}

TEST(GltfFile, SparseMorphsStripsAndFans) {
    GltfBuilder file;
    const int square = file.add_accessor(std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, "VEC3", 3);
    const int round = file.add_accessor(std::vector<std::uint32_t>{0, 1, 3, 2}, "SCALAR", 1);
    file.add_accessor(std::vector<std::uint32_t>{2, 3}, "SCALAR", 1);
    file.add_accessor(std::vector<float>{0, 4, 0, 0, 4, 0}, "VEC3", 3);
    file.accessors.emplace_back(R"({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 2,
        "indices": {"bufferView": 2, "componentType": 5125}, "values": {"bufferView": 3}}})");
    file.meshes.push_back(fmt::format(
        R"({{"weights": [1], "primitives": [{{"attributes": {{"POSITION": {0}}}, "mode": 5, "targets": [{{"POSITION": 4}}]}},
        {{"attributes": {{"POSITION": {0}}}, "indices": {1}, "mode": 6}}, {{"attributes": {{"POSITION": {0}}}, "mode": 1}}]}})",
        square, round));
    // A node's weights win over its mesh's.
    file.add_node("sheets", 0, {}, {}, R"(, "weights": [0.5])");
    const Mesh mesh = baked_gltf(file).mesh;
    Vec3 facing(0);
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) facing += area_normal(mesh.corners(i)) / 2.0;
    EXPECT_TRUE(close(facing, {0, 0, 3 + 1}));
}

TEST(GltfFile, DracoGivesTheSameWedge) {
    const Mesh plain = must(read_model(source_folder / "tests/fixtures/wedge.obj")).mesh;
    const Mesh packed = must(read_model(source_folder / "tests/fixtures/wedge_draco.glb")).mesh;
    EXPECT_EQ(packed.triangles.size(), plain.triangles.size());
    EXPECT_NEAR(packed.signed_volume() / plain.signed_volume(), 1, 1e-3);
    EXPECT_TRUE(close(packed.bounds().max, plain.bounds().max, 1e-3 * plain.bounds().diagonal()));
}

TEST(GltfFile, ATextureIsDecodedOnlyWhenItIsAskedFor) {
    const ScratchFolder scratch;
    GltfBuilder file = one_cube_file();
    file.more =
        R"("images": [{"uri": "a%20b.png"}, {"uri": "lost.png"}], "textures": [{"source": 0}, {"source": 1}], "materials": [
        {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}, {"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}],)";
    must(write_png(scratch.path / "a b.png", Image::filled(2, 2, rgb(0x111111))));
    const Path path = scratch.write("cube.glb", file.glb());
    const Model model = must(read_model(path, {}, nullptr, Textures::on_demand));
    EXPECT_EQ(model.warnings, std::vector<std::string>{"texture lost.png is missing"});
    // The texture is read from disk when it is first used.
    must(write_png(scratch.path / "a b.png", Image::filled(2, 2, rgb(0x222222))));
    EXPECT_EQ(model.materials.at(0).load_texture()->at(0, 0), rgb(0x222222));
    EXPECT_TRUE(must(read_model(path)).materials.at(0).texture);
}

TEST(GltfFile, TheKnightHasItsBonesClipsAndWeaponsApart) {
    SKIP_WITHOUT_DATA();
    const AssetTree knight = must(read_tree(data_folder() / "models/characters/Knight.glb"));
    EXPECT_EQ(knight.bones().size(), 41U);
    EXPECT_EQ(knight.clips.size(), 76U);
    const auto sword = std::ranges::find(knight.nodes, "1H_Sword", &AssetNode::name);
    ASSERT_NE(sword, knight.nodes.end());
    EXPECT_EQ(knight.nodes[sword->parent].name, "handslot.r");
}

TEST(GltfFile, KhrMeshoptIsDecodedAndANewerCodecIsNamed) {
    const auto compressed = [](int version) {
        GltfBuilder file = one_cube_file();
        constexpr std::size_t count = 8, stride = 12;
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(count, stride));
        meshopt_encodeVertexVersion(0);
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), file.binary.data(), count, stride));
        packed[0] = static_cast<unsigned char>(packed[0] + version);
        file.views[0] = fmt::format(R"({{"buffer": 1, "byteLength": 96, "extensions": {{"KHR_meshopt_compression":
            {{"buffer": 0, "byteOffset": {}, "byteLength": {}, "byteStride": 12, "count": 8, "mode": "ATTRIBUTES"}}}}}})",
                                    file.binary.size(), packed.size());
        file.binary.append(packed.begin(), packed.end());
        file.more = R"("extensionsRequired": ["KHR_meshopt_compression"],)";
        return file;
    };
    EXPECT_DOUBLE_EQ(baked_gltf(compressed(0)).mesh.signed_volume(), 1);
    EXPECT_TRUE(fails_with(parse_gltf(compressed(1).glb()), "version 1 of the vertex codec"));
}

TEST(GltfFile, HiddenNodesAreLeftOut) {
    constexpr std::string_view hidden = R"(, "extensions": {"KHR_node_visibility": {"visible": false}})";
    GltfBuilder file = one_cube_file();
    file.add_node("ghost", 0, {}, {file.add_node("shadow", 0)}, hidden);
    EXPECT_EQ(baked_gltf(file).mesh.triangles.size(), 12U);
    file.add_node("veil", -1, {}, {0}, hidden);
    EXPECT_TRUE(fails_with(parse_gltf(file.glb()), "all meshes are hidden"));
}

}  // namespace
}  // namespace hitlab::test
