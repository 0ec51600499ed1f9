#include "core/asset/bake.hpp"
#include "core/asset/roles.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// An upper arm at the origin, a forearm at x = 1, and a triangle whose corners follow the one, both, and the other.
AssetTree bending_arm() {
    AssetTree tree{.nodes = {{"upper"}, {"fore", 0, {{{1, 0, 0}}}}, {"sleeve", -1, {{{50, 0, 0}}}, 0, 0}},
                   .meshes = {{"sleeve", Model::of({{{0, 0, 1}, {1, 1, 0}, {2, 0, 0}}, {{0, 1, 2}}})}},
                   .skins = {{{{0, {}}, {1, {Mat3(1), {-1, 0, 0}}}}}}};
    // The middle corner's weights do not add up to 1, as happens after quantizing.
    tree.meshes[0].influences = {{0, 0, 1}, {1, 0, 0.4F}, {1, 1, 0.4F}, {2, 1, 1}};
    tree.joints = {{"elbow", 1, false, {0, 0, 1}, 0, pi / 2}, {"rail", 0, true, {0, 2, 0}}};
    must(check(tree));
    return tree;
}

TEST(TreePose, JointsBendASkinWhateverItsOwnNodeSays) {
    const AssetTree tree = bending_arm();
    // The elbow is asked to go past its range.
    const Mesh bent = must(bake(tree, TreePose::at_joints(tree, std::array{3.0, 10.0}))).mesh;
    EXPECT_TRUE(close(bent.vertices[0], {0, 10, 1}));
    EXPECT_TRUE(close(bent.vertices[1], {0.5, 10.5, 0}));
    EXPECT_TRUE(close(bent.vertices[2], {1, 11, 0}));
    EXPECT_EQ(must(bake(tree, TreePose::at_rest(tree))).mesh.vertices, tree.meshes[0].model.mesh.vertices);
}

TEST(TreePose, KeysStepBlendAndCurve) {
    using enum Channel::Property;
    using enum Channel::Interpolation;
    const AssetTree tree = bending_arm();
    const auto place_at = [&](const Channel& channel, double seconds) {
        return TreePose::in_clip(tree, {"", 3, {channel}}, seconds).places[1].transform;
    };
    const Channel slide{1, position, linear, {1, 3}, {0, 0, 0, 4, 0, 0}};
    EXPECT_EQ(place_at(slide, 0).position.x, 0);
    EXPECT_EQ(place_at(slide, 1.5).position.x, 1);
    EXPECT_EQ(place_at(slide, 9).position.x, 4);
    EXPECT_EQ(place_at({1, position, step, slide.times, slide.values}, 2.99).position.x, 0);

    // x = t^3 from 1 to 3, whose slopes are 3 and 27, is its own Hermite spline.
    const Channel curve{1, position, cubic, {1, 3}, {0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0, 0}};
    EXPECT_NEAR(place_at(curve, 1.7).position.x, 1.7 * 1.7 * 1.7, 1e-12);

    // A quarter turn about Z whose second key has the other sign, which must not go the long way round.
    const float half = std::sqrt(0.5F);
    const Quat third = place_at({1, rotation, linear, {0, 3}, {0, 0, 0, 1, 0, 0, -half, -half}}, 1).rotation;
    EXPECT_TRUE(close(third * Vec3(1, 0, 0), {std::cos(pi / 6), 0.5, 0}, 1e-7));
}

TEST(TreePose, MorphsComeBeforeTheSkin) {
    AssetTree tree = bending_arm();
    tree.meshes[0].morphs = {{"longer", {glm::vec3(0), glm::vec3(0), {2, 0, 0}}}};
    TreePose pose = TreePose::at_joints(tree, std::array{pi / 2, 0.0});
    pose.morph_weights[2] = {0.25};
    EXPECT_TRUE(close(must(bake(tree, pose)).mesh.vertices[2], {1, 1.5, 0}));
}

TEST(AssetTree, AClipThatIsNotSoundIsLeftOutWithAWarning) {
    AssetTree tree = bending_arm();
    tree.add_clip(
        "backward",
        Clip{"", 1, {{1, Channel::Property::scale, Channel::Interpolation::linear, {1, 0}, {1, 1, 1, 2, 2, 2}}}});
    EXPECT_TRUE(tree.clips.empty());
    EXPECT_EQ(tree.warnings.at(0), "left out clip \"backward\": its times are not in order");
}

TEST(Roles, NamesAreReadAsEnginesReadThem) {
    using enum MeshColliderType;
    for (const auto& [name, collider, is_drawn] : {std::tuple{"UCX_door_00", hulls, false},
                                                   {"ubx_Door", box, false},
                                                   {"door-col", mesh, true},
                                                   {"door-colonly.001", mesh, false},
                                                   {"door_ConvColOnly", hull, false},
                                                   {"door-convcol", hull, true},
                                                   {"protocol", none, true},
                                                   {"col", none, true},
                                                   {"wall-column", none, true},
                                                   {"Rock_LOD0", none, true},
                                                   {"Rock_LOD2", none, false},
                                                   {"melody2", none, true}}) {
        EXPECT_EQ(NameMeaning::of(name).collider, collider) << name;
        EXPECT_EQ(NameMeaning::of(name).is_drawn, is_drawn) << name;
    }
}

}  // namespace
}  // namespace hitlab::test
