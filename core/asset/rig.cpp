// A rig's skeleton and clips, and their names. Its skin is in rig_skin.cpp.

#include "core/asset/rig.hpp"

#include <cassert>
#include <unordered_set>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Appends "#2" and so on to names that an earlier one in `order` has. Numbers that are already in use are skipped.
void number_duplicates(std::vector<std::string>& names, std::span<const int> order) {
    assert(order.size() == names.size());
    std::unordered_set<std::string> taken(names.begin(), names.end());
    std::unordered_map<std::string, int> last_numbers;
    for (const int index : order) {
        std::string& name = names[index];
        int& number = last_numbers[name];
        if (++number == 1) continue;
        while (!taken.insert(fmt::format("{}#{}", name, number)).second) ++number;
        name = fmt::format("{}#{}", name, number);
    }
}

std::vector<int> nearest_bones_above(const AssetTree& tree) {
    std::vector<bool> is_bone(tree.nodes.size());
    for (const int bone : tree.bones()) is_bone[bone] = true;
    std::vector<int> above;
    for (const AssetNode& node : tree.nodes)
        above.push_back(node.parent < 0 || is_bone[node.parent] ? node.parent : above[node.parent]);
    return above;
}

std::vector<std::string> unique_clip_names(const AssetTree& tree) {
    std::vector<std::string> names;
    std::vector<int> order;
    for (const Clip& clip : tree.clips) {
        order.push_back(static_cast<int>(names.size()));
        names.push_back(clip.name.empty() ? fmt::format("clip {}", names.size()) : clip.name);
    }
    number_duplicates(names, order);
    return names;
}

/// Returns "a, b and 12 more", with the names most similar to `wanted` first.
std::string likeliest_names(std::vector<std::string> names, std::string_view wanted) {
    constexpr std::size_t max_listed = 8;
    const std::string lower = lower_case(wanted);
    const auto shared_triples = [&](const std::string& name) {
        const std::string other = lower_case(name);
        int count = 0;
        for (std::size_t i = 0; i + 3 <= std::min<std::size_t>(lower.size(), 64); ++i)
            count += static_cast<int>(other.find(lower.substr(i, 3)) != std::string::npos);
        return count;
    };
    std::ranges::stable_sort(names, std::greater(), shared_triples);
    const std::size_t more = names.size() - std::min(names.size(), max_listed);
    names.resize(names.size() - more);
    for (std::string& name : names) name = excerpt(name);
    return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", with_commas(more)) : "");
}

}  // namespace

std::vector<std::string> unique_node_names(const AssetTree& tree) {
    std::vector<int> order = tree.bones();
    std::vector<std::string> names(tree.nodes.size());
    for (std::size_t i = 0; i < order.size(); ++i) names[order[i]] = fmt::format("bone_{}", i);
    for (int node = 0; node < std::ssize(names); ++node) {
        if (names[node].empty()) {
            order.push_back(node);
            names[node] = fmt::format("node_{}", node);
        }
        if (!tree.nodes[node].name.empty()) names[node] = tree.nodes[node].name;
    }
    number_duplicates(names, order);
    return names;
}

bool is_character(const AssetTree& tree) {
    const std::vector<int> above = nearest_bones_above(tree);
    std::ptrdiff_t majority = 0;
    for (std::size_t i = 0; i < above.size(); ++i) {
        if (tree.nodes[i].mesh >= 0) majority += tree.nodes[i].skin >= 0 || above[i] >= 0 ? 1 : -1;
    }
    return majority >= 0 && !tree.bones().empty();
}

bool Rig::is_needed_for(const AssetTree& tree) {
    return !tree.clips.empty() || !tree.bones().empty();
}

Rig::Rig(AssetTree tree, const Mesh& baked)
    : tree_(std::make_shared<AssetTree>(std::move(tree))),
      bones_(tree_->bones()),
      bone_above_(nearest_bones_above(*tree_)),
      names_(unique_node_names(*tree_)),
      clip_names_(unique_clip_names(*tree_)),
      rest_(world_transforms(*tree_, TreePose::at_rest(*tree_))),
      triangles_(baked.triangles),
      skin_(tree_, bind()) {}

bool Rig::has_skin() const {
    return std::ranges::any_of(pieces_, &Piece::is_skinned);
}

Result<int> Rig::find_bone(std::string_view name) const {
    if (const auto found = std::ranges::find(names_, name); found != names_.end())
        return static_cast<int>(found - names_.begin());
    if (bones_.empty()) return fail("it has no skin, and so no bone \"{}\"", excerpt(name));
    std::vector<std::string> known;
    for (const int bone : bones_) known.push_back(names_[bone]);
    return fail("it has no bone \"{}\"; its bones are {}", excerpt(name), likeliest_names(known, name));
}

Result<int> Rig::find_clip(std::string_view name) const {
    if (const auto found = std::ranges::find(clip_names_, name); found != clip_names_.end())
        return static_cast<int>(found - clip_names_.begin());
    const auto is_alike = [lower = lower_case(name)](const std::string& known) {
        return lower_case(known) == lower || lower_case(known).ends_with("|" + lower);
    };
    if (std::ranges::count_if(clip_names_, is_alike) == 1)
        return static_cast<int>(std::ranges::find_if(clip_names_, is_alike) - clip_names_.begin());
    if (clip_names_.empty()) return fail("it has no clips, and so none called \"{}\"", excerpt(name));
    return fail("it has no clip \"{}\"; its clips are {}", excerpt(name), likeliest_names(clip_names_, name));
}

Result<> Rig::check_bones(const Collider& collider) const {
    for (const auto& [shape, name, bone] : collider.parts()) {
        if (!bone.empty()) HITLAB_CHECK(find_bone(bone));
    }
    return {};
}

Poser Rig::motions_of(std::span<const int> nodes) const {
    std::vector<Skin::Bone> anchors;
    for (const int node : nodes) {
        // A rest transform with zero scale has no inverse.
        const bool moves = node >= 0 && std::isnormal(determinant(rest_[node].linear));
        anchors.push_back(moves ? Skin::Bone{node, rest_[node].inverse()} : Skin::Bone{});
    }
    return {tree_, anchors};
}

Poser Rig::motions_of(const Collider& collider) const {
    std::vector<int> nodes;
    for (const auto& [shape, name, bone] : collider.parts())
        nodes.push_back(bone.empty() ? -1 : find_bone(bone).value_or(-1));
    return motions_of(nodes);
}

}  // namespace hitlab
