#include "core/asset/clip_binding.hpp"

#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

/// The sample figure's clips as a file of their own, without a skin.
AssetTree figure_clips() {
    AssetTree tree = sample_figure()->rig()->tree();
    tree.meshes.clear();
    tree.skins.clear();
    for (AssetNode& node : tree.nodes) node.mesh = node.skin = -1;
    return tree;
}

AssetTree figure_without_clips() {
    AssetTree tree = sample_figure()->rig()->tree();
    tree.clips.clear();
    return tree;
}

void scale_lengths(AssetTree& tree, float factor) {
    for (AssetNode& node : tree.nodes) node.place.transform.position *= factor;
    for (Clip& clip : tree.clips) {
        for (Channel& channel : clip.channels) {
            for (float& value : channel.values) value *= channel.property == Channel::Property::position ? factor : 1;
        }
    }
}

/// Gives each bone other axes, and leaves all poses as they are.
void turn_bone_axes(AssetTree& tree) {
    Random random(7);
    std::vector<Quat> turns;
    for (const AssetNode& node : tree.nodes) turns.push_back(node.parent < 0 ? no_rotation : random.rotation());
    const auto undo_parent = [&](int node) { return conjugate(turns[std::max(tree.nodes[node].parent, 0)]); };
    for (int node = 0; node < std::ssize(turns); ++node) {
        Transform& place = tree.nodes[node].place.transform;
        place = {undo_parent(node) * place.position, undo_parent(node) * place.rotation * turns[node]};
    }
    for (Clip& clip : tree.clips) {
        for (Channel& channel : clip.channels) {
            const bool is_turn = channel.property == Channel::Property::rotation;
            for (auto key = channel.values.begin(); key != channel.values.end(); key += is_turn ? 4 : 3) {
                const Quat given(is_turn ? key[3] : 0, key[0], key[1], key[2]), before = undo_parent(channel.node);
                const glm::quat turned(before * given * (is_turn ? turns[channel.node] : conjugate(before)));
                std::copy_n(std::array{turned.x, turned.y, turned.z, turned.w}.begin(), is_turn ? 4 : 3, key);
            }
        }
    }
}

TEST(ClipBinding, ClipsOfAnotherFileMoveTheSkinAsItsOwnDo) {
    const std::map<std::string, std::function<void(AssetTree&)>> exports{
        {"as it is", [](AssetTree&) {}},
        {"with a namespace",
         [](AssetTree& tree) {
             for (AssetNode& node : tree.nodes) node.name = "mixamorig1:" + node.name;
         }},
        {"in centimetres",
         [](AssetTree& tree) {
             scale_lengths(tree, 100);
             tree.declared.scale = 0.01;
         }},
        {"of a smaller actor", [](AssetTree& tree) { scale_lengths(tree, 0.8F); }},
        {"with other bone axes", turn_bone_axes}};
    const Rig& own = *sample_figure()->rig();
    for (const auto& [name, change] : exports) {
        AssetTree character = figure_without_clips(), source = figure_clips();
        change(source);
        EXPECT_TRUE(must(bind_clips(character, source, "moves")).empty()) << name;
        const RigPtr rig = rig_of_tree(character);
        ASSERT_EQ(rig->clip_names(), own.clip_names());
        for (const ClipTime& at : {ClipTime{0, 0.3}, ClipTime{1, 1.2}, ClipTime{2, 0.5}}) {
            const std::vector<Vec3> found = rig->vertices(at), expected = own.vertices(at);
            double farthest = 0;
            for (std::size_t i = 0; i < found.size(); ++i)
                farthest = std::max(farthest, distance(found[i], expected[i]));
            EXPECT_LT(farthest, 1e-5) << name;
        }
    }
}

TEST(ClipBinding, AClipWithoutANameOfItsOwnIsNamedAfterItsFile) {
    AssetTree character = sample_figure()->rig()->tree(), source = figure_clips();
    source.clips.resize(1);
    must(bind_clips(character, source, "Stroll"));
    source.clips[0].name = "mixamo.com";
    must(bind_clips(character, source, "Running"));
    EXPECT_EQ(rig_of_tree(character)->clip_names(),
              (std::vector<std::string>{"Walk", "Crouch", "Wave", "Stroll", "Running"}));
}

TEST(ClipBinding, AnotherSkeletonIsRefusedWithTheBonesOfBoth) {
    AssetTree character = figure_without_clips();
    const auto bound = bind_clips(character, box_figure(), "walk");
    EXPECT_TRUE(fails_with(bound, "another skeleton: they move leg-left, arm-left"));
    EXPECT_TRUE(fails_with(bound, "the character has hips, spine"));
    EXPECT_TRUE(fails_with(bind_clips(character, figure_without_clips(), "still"), "no clips"));
    EXPECT_TRUE(character.clips.empty());
}

}  // namespace
}  // namespace hitlab::test
