#include "core/asset/figures.hpp"

#include <map>

#include "core/asset/pose.hpp"

namespace hitlab {
namespace {

/// A rigid figure has at least this many moving nodes that hang from a mesh or from another moving node.
constexpr int min_limbs = 3;

/// Exporters also write channels that only repeat a node's rest transform.
bool leaves_rest(const Channel& channel, const Transform& rest) {
    constexpr double tolerance = 1e-4;
    if (channel.property == Channel::Property::morph_weights) return false;
    return std::ranges::any_of(channel.times, [&](float seconds) {
        Transform posed = rest;
        apply_channel(channel, seconds, posed);
        return distance(posed.position, rest.position) > tolerance * (1 + length(rest.position)) ||
               distance(posed.scale, rest.scale) > tolerance * length(rest.scale) ||
               std::abs(dot(posed.rotation, rest.rotation)) < 1 - tolerance / 100;
    });
}

bool is_skinned(const AssetTree& tree, const AssetNode& node) {
    return node.skin >= 0 && node.mesh >= 0 && !tree.meshes[node.mesh].influences.empty() &&
           !tree.skins[node.skin].bones.empty();
}

/// Gives each node the root of its figure, or -1.
class FigureFinder {
public:
    explicit FigureFinder(const AssetTree& tree)
        : tree_(tree), top_bones_(tree.nodes.size(), -1), subtrees_(tree.nodes.size()) {
        for (const int bone : animated_bones(tree)) top_bones_[bone] = bone;
        for (int node = 0; node < std::ssize(top_bones_); ++node) {
            const int parent = tree.nodes[node].parent;
            const bool hangs = parent >= 0 && (top_bones_[parent] >= 0 || tree.nodes[parent].is_drawn());
            subtrees_[node].limbs = static_cast<int>(hangs && top_bones_[node] == node);
            if (parent >= 0 && top_bones_[parent] >= 0) top_bones_[node] = top_bones_[parent];
        }
        for (const AssetNode& node : tree.nodes) note_skin(node);
        for (auto node = static_cast<int>(subtrees_.size()) - 1; node >= 0; --node) {
            // A still mesh with limbs below it is their trunk.
            const bool is_still =
                tree.nodes[node].is_drawn() && !is_skinned(tree, tree.nodes[node]) && top_bones_[node] < 0;
            if (is_still && subtrees_[node].limbs < min_limbs) subtrees_[node].has_scenery = true;
            if (tree.nodes[node].parent >= 0) subtrees_[tree.nodes[node].parent].add(subtrees_[node]);
        }
    }

    /// Whether the file's top nodes together are one figure.
    [[nodiscard]] bool is_all_one() const {
        Subtree whole;
        for (std::size_t node = 0; node < subtrees_.size(); ++node) {
            if (tree_.nodes[node].parent < 0) whole.add(subtrees_[node]);
        }
        return whole.is_figure();
    }

    /// The result is empty if a skin cannot be parted from the rest of the file.
    [[nodiscard]] std::vector<int> roots() const {
        std::vector<int> roots(subtrees_.size(), -1);
        for (int node = 0; node < std::ssize(roots); ++node) {
            const int parent = tree_.nodes[node].parent;
            const Subtree& own = subtrees_[node];
            if (parent >= 0 && roots[parent] >= 0) {
                roots[node] = roots[parent];
            } else if (own.is_figure()) {
                roots[node] = node;
            }
        }
        for (int node = 0; node < std::ssize(roots); ++node) {
            const AssetNode& shown = tree_.nodes[node];
            if (!shown.is_drawn() || !is_skinned(tree_, shown)) continue;
            const std::vector<Skin::Bone>& bones = tree_.skins[shown.skin].bones;
            const int root = roots[bones[0].node];
            if (std::ranges::any_of(bones, [&](const Skin::Bone& bone) { return roots[bone.node] != root; })) return {};
            if (roots[node] < 0) roots[node] = root;
            if (root < 0 || roots[node] != root) return {};
        }
        return roots;
    }

private:
    struct Subtree {
        int limbs = 0, skeletons = 0;
        /// Whether it draws a mesh that nothing moves.
        bool has_scenery = false;

        [[nodiscard]] bool is_figure() const {
            return !has_scenery && (skeletons == 1 || (skeletons == 0 && limbs >= min_limbs));
        }
        void add(const Subtree& child) {
            limbs += child.limbs;
            skeletons += child.skeletons;
            has_scenery = has_scenery || child.has_scenery;
        }
    };

    void note_skin(const AssetNode& shown) {
        if (!shown.is_drawn() || !is_skinned(tree_, shown)) return;
        int first = static_cast<int>(subtrees_.size());
        for (const Skin::Bone& bone : tree_.skins[shown.skin].bones) first = std::min(first, top_bones_[bone.node]);
        subtrees_[first].skeletons = 1;
    }

    const AssetTree& tree_;
    /// For each node, the highest bone at or above it, or -1.
    std::vector<int> top_bones_;
    std::vector<Subtree> subtrees_;
};

}  // namespace

std::vector<int> animated_bones(const AssetTree& tree) {
    std::vector<bool> moves_mesh(tree.nodes.size()), is_bone(tree.nodes.size());
    for (const int joint : tree.bones()) is_bone[joint] = true;
    for (std::size_t i = tree.nodes.size(); i-- > 0;) {
        const AssetNode& node = tree.nodes[i];
        moves_mesh[i] = moves_mesh[i] || (node.is_drawn() && !is_skinned(tree, node));
        if (moves_mesh[i] && node.parent >= 0) moves_mesh[node.parent] = true;
    }
    for (const Clip& clip : tree.clips) {
        for (const Channel& channel : clip.channels) {
            if (moves_mesh[channel.node] && !is_bone[channel.node])
                is_bone[channel.node] = leaves_rest(channel, tree.nodes[channel.node].place.transform);
        }
    }
    std::vector<int> bones;
    for (int node = 0; node < std::ssize(is_bone); ++node) {
        if (is_bone[node]) bones.push_back(node);
    }
    return bones;
}

std::vector<FigureNodes> figures_in(const AssetTree& tree) {
    if (tree.skins.empty() && tree.clips.empty()) return {};
    const std::vector<int> roots = FigureFinder(tree).roots();
    std::map<int, FigureNodes> by_root;
    for (int node = 0; node < std::ssize(roots); ++node) {
        if (roots[node] >= 0 && roots[node] != node) by_root[roots[node]].members.push_back(node);
        if (roots[node] == node) by_root[node].root = node;
    }
    std::vector<FigureNodes> figures;
    for (auto& [root, figure] : by_root) figures.push_back(std::move(figure));
    return figures;
}

bool is_character(const AssetTree& tree) {
    if (tree.skins.empty() && tree.clips.empty()) return false;
    const FigureFinder finder(tree);
    return finder.is_all_one() || finder.roots().empty();
}

AssetTree figure_tree(const AssetTree& tree, const FigureNodes& figure, const Affine& into) {
    const int above = tree.nodes[figure.root].parent;
    const Affine outer = above < 0 ? tree.conversion() : world_transforms(tree, TreePose::at_rest(tree))[above];
    AssetTree own{.nodes = {{.place = NodePlace::of(tree.conversion().inverse() * into * outer)}},
                  .materials = tree.materials,
                  .declared = tree.declared,
                  .asked = tree.asked};
    std::vector<int> sources{figure.root};
    sources.insert(sources.end(), figure.members.begin(), figure.members.end());
    std::vector<int> new_nodes(tree.nodes.size(), -1);
    for (const int source : sources) {
        AssetNode node = tree.nodes[source];
        node.parent = node.parent < 0 ? 0 : std::max(new_nodes[node.parent], 0);
        node.in_file = -1;
        if (node.mesh >= 0) own.meshes.push_back(tree.meshes[std::exchange(node.mesh, std::ssize(own.meshes))]);
        if (node.is_drawn() && is_skinned(tree, tree.nodes[source])) {
            own.skins.push_back(tree.skins[std::exchange(node.skin, std::ssize(own.skins))]);
        } else {
            node.skin = -1;
        }
        new_nodes[source] = static_cast<int>(own.nodes.size());
        own.nodes.push_back(std::move(node));
    }
    for (Skin& skin : own.skins) {
        for (Skin::Bone& bone : skin.bones) bone.node = new_nodes[bone.node];
    }
    for (AssetNode& node : own.nodes) {
        for (NodeCollider& collider : node.colliders) {
            if (auto* source = std::get_if<MeshCollider>(&collider)) source->node = new_nodes[source->node];
        }
        std::erase_if(node.colliders, [](const NodeCollider& collider) {
            return std::holds_alternative<MeshCollider>(collider) && std::get<MeshCollider>(collider).node < 0;
        });
    }
    for (const Clip& clip : tree.clips) {
        Clip kept{clip.name, clip.seconds};
        for (const Channel& channel : clip.channels) {
            if (new_nodes[channel.node] >= 0) kept.channels.emplace_back(channel).node = new_nodes[channel.node];
        }
        if (!kept.channels.empty()) own.clips.push_back(std::move(kept));
    }
    return own;
}

}  // namespace hitlab
