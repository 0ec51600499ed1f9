#include <unordered_map>

#include "core/base/text.hpp"
#include "core/io/models/assimp/nodes.hpp"

namespace hitlab::assimp {
namespace {

/// `blend` mixes two of the keys' values.
template <class Key>
auto key_value_at(std::span<const Key> keys, double tick, const auto& blend) {
    assert(!keys.empty());
    const auto next = std::ranges::upper_bound(keys, tick, {}, &Key::mTime);
    const Key& before = next == keys.begin() ? *next : *(next - 1);
    const Key& after = next == keys.end() ? before : *next;
    const double share = after.mTime > before.mTime ? (tick - before.mTime) / (after.mTime - before.mTime) : 0;
    return blend(before.mValue, after.mValue, share);
}

Affine animated(const aiNode& node, const aiNodeAnim& motion, double tick) {
    const auto mix_vectors = [](const aiVector3D& a, const aiVector3D& b, double t) {
        return mix(to_vec3(a), to_vec3(b), t);
    };
    const auto mix_rotations = [](const aiQuaternion& a, const aiQuaternion& b, double t) {
        return slerp(normalize(Quat(a.w, a.x, a.y, a.z)), normalize(Quat(b.w, b.x, b.y, b.z)), t);
    };
    Transform transform = Transform::from(to_affine(node.mTransformation));
    if (motion.mNumPositionKeys > 0)
        transform.position =
            key_value_at<aiVectorKey>({motion.mPositionKeys, motion.mNumPositionKeys}, tick, mix_vectors);
    if (motion.mNumRotationKeys > 0)
        transform.rotation =
            key_value_at<aiQuatKey>({motion.mRotationKeys, motion.mNumRotationKeys}, tick, mix_rotations);
    if (motion.mNumScalingKeys > 0)
        transform.scale = key_value_at<aiVectorKey>({motion.mScalingKeys, motion.mNumScalingKeys}, tick, mix_vectors);
    return transform.affine();
}

class ClipReader {
public:
    ClipReader(const aiAnimation& animation, std::span<const SourceNode> nodes)
        : nodes_(nodes), ticks_a_second_(animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25) {
        clip_.seconds = animation.mDuration / ticks_a_second_;
        for (const aiNodeAnim* motion : std::span(animation.mChannels, animation.mNumChannels))
            motions_.try_emplace(motion->mNodeName.C_Str(), motion);
        // In an FBX, a morph channel's name is its node's, an asterisk and a number.
        for (const aiMeshMorphAnim* morphing :
             std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
            const std::string_view name = morphing->mName.C_Str();
            morphings_.try_emplace(name.substr(0, name.rfind('*')), morphing);
        }
    }

    Clip read(const AssetTree& tree) {
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            add_motion(node);
            if (tree.nodes[node].mesh >= 0) add_morphing(node, tree.meshes[tree.nodes[node].mesh].morphs.size());
        }
        return std::move(clip_);
    }

private:
    [[nodiscard]] const aiNodeAnim* motion_of(const aiNode* link) const {
        const auto found = motions_.find(link->mName.C_Str());
        return found == motions_.end() ? nullptr : found->second;
    }

    /// Returns every time at which a node of the chain has a key.
    [[nodiscard]] std::vector<double> key_ticks(const SourceNode& node) const {
        std::vector<double> ticks;
        for (const aiNode* link : node.chain) {
            const aiNodeAnim* motion = motion_of(link);
            if (!motion) continue;
            for (unsigned i = 0; i < motion->mNumPositionKeys; ++i) ticks.push_back(motion->mPositionKeys[i].mTime);
            for (unsigned i = 0; i < motion->mNumRotationKeys; ++i) ticks.push_back(motion->mRotationKeys[i].mTime);
            for (unsigned i = 0; i < motion->mNumScalingKeys; ++i) ticks.push_back(motion->mScalingKeys[i].mTime);
        }
        std::erase_if(ticks, [](double tick) { return !std::isfinite(tick); });
        std::ranges::sort(ticks);
        ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
        return ticks;
    }

    void add_motion(int index) {
        const SourceNode& node = nodes_[index];
        Channel position{index, Channel::Property::position};
        Channel rotation{index, Channel::Property::rotation};
        Channel scale{index, Channel::Property::scale};
        for (const double tick : key_ticks(node)) {
            Affine own;
            for (const aiNode* link : node.chain) {
                const aiNodeAnim* motion = motion_of(link);
                own = own * (motion ? animated(*link, *motion, tick) : to_affine(link->mTransformation));
            }
            const Transform placed = Transform::from(in_parent(nodes_, node, own));
            const glm::vec3 p(placed.position), s(placed.scale);
            const glm::quat q(placed.rotation);
            position.times.push_back(static_cast<float>(tick / ticks_a_second_));
            position.values.insert(position.values.end(), {p.x, p.y, p.z});
            rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
            scale.values.insert(scale.values.end(), {s.x, s.y, s.z});
        }
        if (position.times.empty()) return;
        rotation.times = scale.times = position.times;
        for (Channel* channel : {&position, &rotation, &scale}) clip_.channels.push_back(std::move(*channel));
    }

    void add_morphing(int node, std::size_t targets) {
        const auto found = morphings_.find(nodes_[node].last().mName.C_Str());
        if (found == morphings_.end() || targets == 0 || found->second->mNumKeys == 0) return;
        Channel channel{node, Channel::Property::morph_weights};
        std::vector<float> weights(targets);
        for (const aiMeshMorphKey& key : std::span(found->second->mKeys, found->second->mNumKeys)) {
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                if (key.mValues[i] < targets) weights[key.mValues[i]] = static_cast<float>(key.mWeights[i]);
            }
            channel.times.push_back(static_cast<float>(key.mTime / ticks_a_second_));
            channel.values.insert(channel.values.end(), weights.begin(), weights.end());
        }
        clip_.channels.push_back(std::move(channel));
    }

    std::span<const SourceNode> nodes_;
    double ticks_a_second_;
    std::unordered_map<std::string_view, const aiNodeAnim*> motions_;
    std::unordered_map<std::string_view, const aiMeshMorphAnim*> morphings_;
    Clip clip_;
};

}  // namespace

Clip read_clip(const aiAnimation& animation, std::span<const SourceNode> nodes, const AssetTree& tree) {
    assert(nodes.size() == tree.nodes.size());
    return ClipReader(animation, nodes).read(tree);
}

}  // namespace hitlab::assimp
