#include "core/fit/hitboxes/anatomy.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

std::vector<Affine> reference_pose(const Rig& rig) {
    constexpr double least_growth = 5;
    const AssetTree& tree = rig.tree();
    TreePose pose = TreePose::at_rest(tree);
    std::vector<Vec3> largest(tree.nodes.size(), Vec3(0));
    for (const Clip& clip : tree.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Channel::Property::scale) continue;
            for (const float seconds : channel.times) {
                Transform posed;
                apply_channel(channel, seconds, posed);
                largest[channel.node] = max(largest[channel.node], absolute(posed.scale));
            }
        }
    }
    for (std::size_t node = 0; node < largest.size(); ++node) {
        Vec3& scale = pose.places[node].transform.scale;
        if (min_component(largest[node]) > least_growth * min_component(absolute(scale))) scale = largest[node];
    }
    return world_transforms(tree, pose);
}

/// Finds the bone that each one hangs from in the body. All bones here are nodes that have skin.
class BoneJoiner {
public:
    BoneJoiner(const Rig& rig, const Anatomy& anatomy, std::span<const Rig::SkinShare> shares, std::vector<Aabb> boxes)
        : anatomy_(anatomy), shares_(shares), boxes_(std::move(boxes)), parents_(shares.size(), -1) {
        constexpr int pose_count = 24;
        const auto clips = static_cast<int>(rig.clip_names().size());
        for (int i = 0; i < pose_count && clips > 0; ++i) {
            const int clip = i * clips / pose_count;
            poses_.push_back(rig.nodes_at({clip, rig.seconds_of(clip) * std::fmod(i * std::numbers::phi, 1.0)}));
        }
        for (int node = 0; node < std::ssize(shares); ++node) {
            const int above = rig.tree().nodes[node].parent;
            if (above >= 0) parents_[node] = shares[above].area > 0 ? above : parents_[above];
            if (shares[node].area > 0) bones_.push_back(node);
        }
    }

    /// Returns the root, and each node's parent.
    std::pair<int, std::vector<int>> join() {
        std::vector<double> below(shares_.size());
        for (std::size_t i = bones_.size(); i-- > 0;) {
            below[bones_[i]] += shares_[bones_[i]].area;
            if (parents_[bones_[i]] >= 0) below[parents_[bones_[i]]] += below[bones_[i]];
        }
        const int root = std::ranges::max(bones_, {}, [&](int bone) { return parents_[bone] < 0 ? below[bone] : 0; });
        std::vector<int> loose;
        std::ranges::copy_if(bones_, std::back_inserter(loose), [&](int bone) {
            return bone != root && (parents_[bone] < 0 || (2 * below[bone] < below[root] && has_come_loose(bone)));
        });
        for (const int bone : loose) parents_[bone] = -1;
        attach(root, std::move(loose));
        return {root, parents_};
    }

private:
    /// Returns how far a bone's joint is from another bone's skin, and how far it moves from its place on that bone.
    [[nodiscard]] double misfit(int bone, int parent) const {
        const Vec3& joint = anatomy_.reference[bone].offset;
        const Vec3 local = anatomy_.reference[parent].inverse()(joint);
        double drift = 0;
        for (const std::vector<Affine>& pose : poses_)
            drift += distance(pose[parent](local), pose[bone].offset) / static_cast<double>(poses_.size());
        const Vec3 center = shares_[parent].moment / shares_[parent].area;
        const Aabb box = boxes_[parent].empty() ? Aabb{center, center} : boxes_[parent];
        const double sum = distance(joint, clamp(joint, box.min, box.max)) + 0.1 * distance(joint, center) + drift;
        return std::isfinite(sum) ? sum : anatomy_.bounds.diagonal();
    }

    [[nodiscard]] bool is_below(int bone, int ancestor) const {
        while (bone >= 0 && bone != ancestor) bone = parents_[bone];
        return bone == ancestor;
    }

    /// Whether a bone is far from its parent, and much nearer to another.
    [[nodiscard]] bool has_come_loose(int bone) const {
        const double own = misfit(bone, parents_[bone]);
        return own > 0.1 * anatomy_.bounds.diagonal() && std::ranges::any_of(bones_, [&](int other) {
                   return !is_below(other, bone) && misfit(bone, other) < own / 3;
               });
    }

    /// Prim's algorithm: the loose bone that best fits onto the body so far joins it next.
    void attach(int root, std::vector<int> loose) {
        std::vector<std::pair<double, int>> best(shares_.size(), {infinity, root});
        for (int joined = root; !loose.empty();) {
            for (const int parent : bones_) {
                if (!is_below(parent, joined)) continue;
                for (const int bone : loose) best[bone] = std::min(best[bone], {misfit(bone, parent), parent});
            }
            const auto next = std::ranges::min_element(loose, {}, [&](int bone) { return best[bone].first; });
            joined = *next;
            parents_[joined] = best[joined].second;
            loose.erase(next);
        }
    }

    const Anatomy& anatomy_;
    // These are indexed by node.
    std::span<const Rig::SkinShare> shares_;
    std::vector<Aabb> boxes_;
    std::vector<int> parents_;

    std::vector<int> bones_;
    std::vector<std::vector<Affine>> poses_;
};

}  // namespace

Anatomy Anatomy::of(const Rig& rig, std::span<const Triangle> triangles, const std::vector<bool>& is_skipped) {
    Anatomy anatomy{.of_node = std::vector(is_skipped.size(), -1), .reference = reference_pose(rig)};
    const std::vector<Vec3> vertices = rig.vertices(rig.anchors_at(anatomy.reference), {});
    std::vector<Rig::SkinShare> shares = rig.skin_shares(vertices, triangles);
    std::vector<Aabb> boxes(shares.size());
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t vertex : triangle) {
            boxes[rig.bone_of(rig.anchors()[rig.weights(vertex)[0].anchor].node)].grow(vertices[vertex]);
            anatomy.bounds.grow(vertices[vertex]);
        }
    }
    double whole = 0;
    for (std::size_t node = 0; node < shares.size(); ++node) {
        if (is_skipped[node]) shares[node] = {};
        whole += shares[node].area;
    }
    if (!(whole > 1e-9 * square(anatomy.bounds.diagonal()))) return anatomy;

    const auto [root, parents] = BoneJoiner(rig, anatomy, shares, std::move(boxes)).join();
    std::vector<std::vector<int>> children(shares.size());
    for (int node = 0; node < std::ssize(shares); ++node) {
        if (shares[node].area > 0 && node != root) children[parents[node]].push_back(node);
    }
    for (std::vector<int> waiting{root}; !waiting.empty();) {
        const int node = waiting.back();
        waiting.pop_back();
        anatomy.of_node[node] = static_cast<int>(anatomy.bones.size());
        anatomy.bones.push_back({node, node == root ? -1 : anatomy.of_node[parents[node]], shares[node].area / whole,
                                 anatomy.reference[node].offset, shares[node].moment / shares[node].area});
        waiting.insert(waiting.end(), children[node].rbegin(), children[node].rend());
    }
    for (std::size_t node = 0; node < shares.size(); ++node) {
        const int above = rig.tree().nodes[node].parent;
        if (anatomy.of_node[node] < 0 && above >= 0) anatomy.of_node[node] = anatomy.of_node[above];
    }
    recognise_humanoid(anatomy, rig);
    return anatomy;
}

bool Anatomy::is_at_or_below(int bone, int ancestor) const {
    while (bone > ancestor) bone = bones[bone].parent;
    return bone == ancestor;
}

int Anatomy::strongest_in(const Rig& rig, const Triangle& triangle, std::span<const int> keys) const {
    assert(keys.size() == bones.size());
    std::vector<std::pair<double, int>> shares;
    for (const std::uint32_t vertex : triangle) {
        for (const auto& [anchor, share] : rig.weights(vertex)) {
            const int key = keys[std::max(of_node[rig.anchors()[anchor].node], 0)];
            auto found = std::ranges::find(shares, key, &std::pair<double, int>::second);
            if (found == shares.end()) found = shares.insert(found, {0, key});
            found->first += share;
        }
    }
    return std::ranges::max(shares).second;
}

bool has_word_among(std::string_view name, std::initializer_list<std::string_view> wanted) {
    const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool is_letter = is_lower(name[i]) || is_upper(name[i]);
        if (!is_letter || (i > 0 && is_upper(name[i]) && is_lower(name[i - 1]))) words.emplace_back();
        if (is_letter) words.back() += lower_case(name.substr(i, 1));
    }
    return std::ranges::find_first_of(words, wanted) != words.end();
}

}  // namespace hitlab
