// Converts a character that was read from another format to glTF.

#include "core/asset/rig.hpp"
#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/engines/gltf/meshes.hpp"

namespace hitlab::writers {
namespace {

std::vector<float> column_major(const Affine& affine) {
    std::vector<float> numbers;
    for (int column = 0; column < 4; ++column) {
        const glm::vec3 values(column < 3 ? affine.linear[column] : affine.offset);
        numbers.insert(numbers.end(), {values.x, values.y, values.z, column < 3 ? 0.0F : 1.0F});
    }
    return numbers;
}

Json::Members placed_node(const std::string& name, const Transform& transform) {
    return {{"name", name},
            {"translation", transform.position},
            {"rotation", transform.rotation},
            {"scale", transform.scale}};
}

class RigWriter {
public:
    explicit RigWriter(const Rig& rig)
        : rig_(rig), tree_(rig.tree()), nodes_(tree_.nodes.size() + 1), mesh_nodes_(nodes_.size(), -1) {
        const std::size_t top = tree_.nodes.size();
        std::vector<std::vector<std::size_t>> children(nodes_.size());
        for (std::size_t i = 0; i < top; ++i) {
            const AssetNode& node = tree_.nodes[i];
            nodes_[i] = placed_node(rig.name(static_cast<int>(i)), node.place.transform);
            children[node.parent < 0 ? top : node.parent].push_back(i);
        }
        nodes_[top] = placed_node(rig_glb_root, Transform::from(tree_.declared.affine()));
        for (std::size_t i = 0; i <= top; ++i) {
            if (!children[i].empty()) nodes_[i].emplace_back("children", Json::array(children[i]));
        }
        roots_.push_back(top);
        for (const Rig::Piece& piece : rig.pieces()) add_mesh(piece);
        for (std::size_t clip = 0; clip < tree_.clips.size(); ++clip)
            add_clip(tree_.clips[clip], rig.clip_names()[clip]);
    }

    [[nodiscard]] std::string file() const {
        std::vector<Json> nodes;
        for (const Json::Members& node : nodes_) nodes.push_back(Json::object(node));
        Json::Members more;
        if (!skins_.empty()) more.emplace_back("skins", Json::list(skins_));
        if (!clips_.empty()) more.emplace_back("animations", Json::list(clips_));
        return meshes_.file(nodes, roots_, more, true);
    }

private:
    void add_mesh(const Rig::Piece& piece) {
        const AssetNode& node = tree_.nodes[piece.node];
        const AssetMesh& mesh = tree_.meshes[node.mesh];
        std::optional<std::uint32_t> fallback_bone;
        mesh_nodes_[piece.node] = piece.node;
        if (piece.is_skinned) {
            // In glTF only the joints position a skinned mesh, and its node should have no parent.
            mesh_nodes_[piece.node] = static_cast<int>(nodes_.size());
            roots_.push_back(nodes_.size());
            nodes_.push_back({{"name", rig_.name(piece.node) + "_skin"}, {"skin", skins_.size()}});
            fallback_bone = add_skin(piece);
        }
        Json::Members& members = nodes_[mesh_nodes_[piece.node]];
        members.emplace_back("mesh", meshes_.add_animated(mesh, tree_.materials, fallback_bone));
        std::vector<double> weights = node.morph_weights;
        weights.resize(mesh.morphs.size());
        if (!weights.empty()) members.emplace_back("weights", Json::array(weights));
    }

    /// Returns the bone for unweighted vertices. If there are any, it is the mesh's own node.
    std::uint32_t add_skin(const Rig::Piece& piece) {
        std::vector<Skin::Bone> bones = tree_.skins[tree_.nodes[piece.node].skin].bones;
        const auto fallback =
            static_cast<std::uint32_t>(std::ranges::find(bones, piece.node, &Skin::Bone::node) - bones.begin());
        if (fallback == bones.size() && std::ranges::count(rig_.anchors(), piece.node, &Skin::Bone::node) > 0)
            bones.push_back({piece.node});
        std::vector<int> joints;
        std::vector<float> matrices;
        for (const auto& [joint, from_mesh] : bones) {
            joints.push_back(joint);
            std::ranges::copy(column_major(from_mesh), std::back_inserter(matrices));
        }
        skins_.push_back(
            Json::object({{"joints", Json::array(joints)}, {"inverseBindMatrices", meshes_.add_floats(matrices, 16)}}));
        return fallback;
    }

    void add_clip(const Clip& clip, const std::string& name) {
        // These follow the order of Channel's enums.
        constexpr std::array paths{"translation", "rotation", "scale", "weights"};
        constexpr std::array<std::size_t, 4> widths{3, 4, 3, 1};
        constexpr std::array interpolations{"STEP", "LINEAR", "CUBICSPLINE"};
        std::vector<Json> samplers, channels;
        for (const Channel& channel : clip.channels) {
            const int node =
                channel.property == Channel::Property::morph_weights ? mesh_nodes_[channel.node] : channel.node;
            if (node < 0) continue;
            const auto property = static_cast<std::size_t>(channel.property);
            channels.push_back(Json::object(
                {{"sampler", samplers.size()}, {"target", Json::object({{"node", node}, {"path", paths[property]}})}}));
            samplers.push_back(
                Json::object({{"input", times_accessor(channel.times)},
                              {"output", meshes_.add_floats(channel.values, widths[property])},
                              {"interpolation", interpolations[static_cast<std::size_t>(channel.interpolation)]}}));
        }
        if (channels.empty()) return;
        clips_.push_back(
            Json::object({{"name", name}, {"samplers", Json::array(samplers)}, {"channels", Json::array(channels)}}));
    }

    std::size_t times_accessor(const std::vector<float>& times) {
        assert(!times.empty());
        const auto [found, is_new] = times_.try_emplace(times);
        if (!is_new) return found->second;
        const auto one = [](float value) { return Json::array(std::array{static_cast<double>(value)}); };
        return found->second = meshes_.add_floats(times, 1, {{"min", one(times.front())}, {"max", one(times.back())}});
    }

    const Rig& rig_;
    const AssetTree& tree_;
    GltfMeshes meshes_;
    std::vector<Json::Members> nodes_;
    /// For each of the tree's nodes, the glTF node that has its mesh, or -1.
    std::vector<int> mesh_nodes_;
    std::vector<std::size_t> roots_;
    std::vector<Json> skins_, clips_;
    std::map<std::vector<float>, std::size_t> times_;
};

}  // namespace

std::string rig_glb(const Rig& rig) {
    return RigWriter(rig).file();
}

}  // namespace hitlab::writers
