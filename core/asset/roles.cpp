#include "core/asset/roles.hpp"

#include <map>
#include <optional>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Matches "Rock_LOD2", but not "Rock_LOD0" or "Melody2". `name` must be in lower case.
bool is_lod_name(const std::string& name) {
    const std::size_t at = name.rfind("lod");
    if (at == std::string::npos || (at > 0 && name.find_first_of("_-. ", at - 1) != at - 1)) return false;
    const std::size_t digits = at + 3 + static_cast<std::size_t>(name[at + 3] == '_');
    const std::size_t end = std::min(name.find_first_not_of(decimal_digits, digits), name.size());
    return parse_number(std::string_view(name).substr(digits, end - digits)).value_or(0) > 0;
}

/// Returns where a copy number starts, as in "door.001" and "door_00", or the name's length if it has none.
std::size_t copy_number_at(std::string_view name) {
    const std::size_t mark = name.find_last_not_of(decimal_digits);
    const bool has_one =
        mark != std::string_view::npos && mark + 1 < name.size() && (name[mark] == '.' || name[mark] == '_');
    return has_one ? mark : name.size();
}

/// Finds the drawn node that a collision mesh belongs to.
class OwnerFinder {
public:
    OwnerFinder(const AssetTree& tree, std::span<const NameMeaning> meanings) : tree_(tree), meanings_(meanings) {
        const std::vector<std::string_view> names = inherited_names(tree);
        for (int node = 0; node < std::ssize(tree.nodes); ++node) {
            if (!is_drawn(node)) continue;
            only_ = by_name_.empty() ? node : -1;
            const std::string name = lower_case(names[node]);
            by_name_.try_emplace({-1, name}, node);
            by_name_.try_emplace({tree.nodes[node].parent + 1, name}, node);
        }
    }

    [[nodiscard]] int owner_of(int node) const {
        const int parent = tree_.nodes[node].parent;
        std::string name = lower_case(meanings_[node].subject);
        // "door_00.001" may stand for door_00.001, door_00 or door. Of equal names, a sibling wins.
        for (std::size_t length = 0; length != name.size(); name.resize(copy_number_at(name))) {
            length = name.size();
            for (const std::string& candidate : {name, name + "_lod0"}) {
                for (const int scope : {parent + 1, -1}) {
                    if (const auto found = by_name_.find({scope, candidate}); found != by_name_.end())
                        return found->second;
                }
            }
        }
        if (parent >= 0 && is_drawn(parent)) return parent;
        // Only Godot has colliders without an owner.
        const bool is_godots =
            meanings_[node].collider == MeshColliderType::mesh || meanings_[node].collider == MeshColliderType::hull;
        return is_godots ? -1 : only_;
    }

private:
    [[nodiscard]] bool is_drawn(int node) const { return tree_.nodes[node].mesh >= 0 && meanings_[node].is_drawn; }

    const AssetTree& tree_;
    std::span<const NameMeaning> meanings_;
    /// The key is the parent's index plus 1, or -1 for any parent, and the name in lower case.
    std::map<std::pair<int, std::string>, int> by_name_;
    int only_ = -1;
};

}  // namespace

NameMeaning NameMeaning::of(std::string_view name) {
    struct Mark {
        std::string_view text;
        MeshColliderType collider;
        bool is_drawn = false;
    };
    constexpr std::array<Mark, 4> prefixes{{{"ucx_", MeshColliderType::hulls},
                                            {"ubx_", MeshColliderType::box},
                                            {"usp_", MeshColliderType::sphere},
                                            {"ucp_", MeshColliderType::capsule}}};
    constexpr std::array<Mark, 4> suffixes{{{"convcolonly", MeshColliderType::hull},
                                            {"colonly", MeshColliderType::mesh},
                                            {"convcol", MeshColliderType::hull, true},
                                            {"col", MeshColliderType::mesh, true}}};
    const std::string lower = lower_case(name);
    for (const Mark& mark : prefixes) {
        if (lower.starts_with(mark.text))
            return {mark.collider, false, false, std::string(name.substr(mark.text.size()))};
    }
    // Godot ignores a copy number, and accepts any of three separators before the suffix.
    const std::size_t end = copy_number_at(lower);
    for (const Mark& mark : suffixes) {
        if (end <= mark.text.size() || !std::string_view(lower).substr(0, end).ends_with(mark.text)) continue;
        const std::size_t start = end - mark.text.size() - 1;
        if (std::string_view("-_$").find(lower[start]) == std::string_view::npos) continue;
        return {mark.collider, mark.is_drawn, false, std::string(name.substr(0, start)).append(name.substr(end))};
    }
    const bool is_lod = is_lod_name(lower);
    return {MeshColliderType::none, !is_lod, is_lod};
}

std::vector<std::string_view> inherited_names(const AssetTree& tree) {
    std::vector<std::string_view> names;
    names.reserve(tree.nodes.size());
    for (const AssetNode& node : tree.nodes)
        names.push_back(node.name.empty() && node.parent >= 0 ? names[node.parent] : std::string_view(node.name));
    return names;
}

void apply_naming_conventions(AssetTree& tree) {
    std::vector<NameMeaning> meanings;
    meanings.reserve(tree.nodes.size());
    bool shows_any = false;
    for (const AssetNode& node : tree.nodes) {
        assert(node.parent < std::ssize(meanings));
        const bool inherits = node.parent >= 0 && (node.name.empty() || meanings[node.parent].is_lod);
        meanings.push_back(inherits ? meanings[node.parent] : NameMeaning::of(node.name));
        shows_any = shows_any || (node.mesh >= 0 && meanings.back().is_drawn);
    }
    std::optional<OwnerFinder> finder;
    for (int index = 0; index < std::ssize(meanings); ++index) {
        NameMeaning& meaning = meanings[index];
        meaning.is_drawn = meaning.is_drawn || !shows_any;
        if (!meaning.is_drawn) tree.nodes[index].role = meaning.is_lod ? NodeRole::lod : NodeRole::collision;
        if (tree.nodes[index].mesh < 0 || !meaning.has_own_collider()) continue;
        if (!meaning.is_drawn && !finder) finder.emplace(tree, meanings);
        const int owner = meaning.is_drawn ? -1 : finder->owner_of(index);
        tree.nodes[owner < 0 ? index : owner].colliders.emplace_back(MeshCollider{index, meaning.collider});
    }
}

}  // namespace hitlab
