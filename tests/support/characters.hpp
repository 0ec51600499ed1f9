#pragma once

#include "core/asset/bake.hpp"
#include "core/asset/rig.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {

inline const Path figure_file = source_folder / "assets/models/figure.glb";

inline const AssetPtr& sample_figure() {
    static const AssetPtr figure = must(load_asset(figure_file));
    return figure;
}

inline RigPtr rig_of_tree(AssetTree tree) {
    const Mesh baked = must(bake(tree, TreePose::at_rest(tree))).mesh;
    return std::make_shared<Rig>(std::move(tree), baked);
}

/// The sample figure after a change to its tree.
inline RigPtr altered_figure(const std::function<void(AssetTree&)>& change) {
    AssetTree tree = sample_figure()->rig()->tree();
    change(tree);
    return rig_of_tree(std::move(tree));
}

inline int index_of_node(const AssetTree& tree, std::string_view name) {
    return static_cast<int>(std::ranges::find(tree.nodes, name, &AssetNode::name) - tree.nodes.begin());
}

/// Gives the sample figure another rest pose.
inline void rest_while_waving(AssetTree& tree) {
    const TreePose pose = TreePose::in_clip(tree, tree.clips[2], 0.2);
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) tree.nodes[i].place = pose.places[i];
}

/// A figure of six boxes without a skin, which holds a sword. Its clip swings the limbs and turns the head.
inline AssetTree box_figure() {
    AssetTree tree{.clips = {{"walk", 1}}};
    const auto add = [&](const std::string& name, int parent, const Vec3& joint, const Box& box, float swing) {
        const auto node = static_cast<int>(tree.nodes.size());
        tree.nodes.push_back({name, parent, {{joint}}, node});
        tree.meshes.push_back({name, Model::of(box_mesh(box))});
        const float sin = std::sin(swing / 2), cos = std::cos(swing / 2);
        if (swing == 0) return;
        tree.clips[0].channels.push_back(
            {node, Channel::Property::rotation, {}, {0, 1}, {sin, 0, 0, cos, -sin, 0, 0, cos}});
    };
    add("torso", -1, {0, 0.8, 0}, {{0, 0.3, 0}, {0.22, 0.3, 0.12}}, 0);
    add("head", 0, {0, 0.6, 0}, {{0, 0.16, 0}, Vec3(0.16)}, 0.2F);
    for (const float side : {1.0F, -1.0F}) {
        const std::string suffix = side > 0 ? "-left" : "-right";
        add("leg" + suffix, 0, {0.12 * side, 0, 0}, {{0, -0.4, 0}, {0.09, 0.4, 0.09}}, 0.6F * side);
        add("arm" + suffix, 0, {0.3 * side, 0.55, 0}, {{0, -0.28, 0}, {0.07, 0.32, 0.07}}, -0.6F * side);
    }
    add("sword", 5, {0, -0.55, 0}, {{0, 0, 0.45}, {0.01, 0.03, 0.4}}, 0);
    return tree;
}

/// A ball on the head, a box on the chest and a capsule on a shin.
inline ColliderPtr three_hitboxes() {
    return make_named_collider({{Sphere{{0, 1.69, 0.01}, 0.11}, "head", "head"},
                                {Box{{0, 1.33, 0}, {0.18, 0.15, 0.11}}, "chest", "chest"},
                                {Capsule{{0.095, 0.48, 0}, {0.095, 0.12, 0}, 0.06}, "shin.L", "shin.L"}});
}

}  // namespace hitlab::test
