#include "core/asset/roles.hpp"

#include <map>
#include <optional>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// "Rock_LOD2", but not "Rock_LOD0" or "Melody2". `name` is in lower case.
bool is_coarse_level(const std::string& name) {
    const std::size_t at = name.rfind("lod");
    if (at == std::string::npos || (at > 0 && name.find_first_of("_-. ", at - 1) != at - 1)) return false;
    const std::size_t digits = at + 3 + static_cast<std::size_t>(name[at + 3] == '_');
    const std::size_t end = std::min(name.find_first_not_of(decimal_digits, digits), name.size());
    return parse_number(std::string_view(name).substr(digits, end - digits)).value_or(0) > 0;
}

/// Where the number starts that tells copies apart, as in "door.001" and "door_00". The end if there is none.
std::size_t copy_number_at(std::string_view name) {
    const std::size_t mark = name.find_last_not_of(decimal_digits);
    const bool has_one =
        mark != std::string_view::npos && mark + 1 < name.size() && (name[mark] == '.' || name[mark] == '_');
    return has_one ? mark : name.size();
}

/// The drawn meshes by name.
class OwnerFinder {
public:
    OwnerFinder(const AssetTree& tree, std::span<const Role> roles) : tree_(tree), roles_(roles) {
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
        std::string name = lower_case(roles_[node].subject);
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
        // Unreal has no colliders that stand alone. Godot has.
        const bool is_godots =
            roles_[node].collider == NamedCollider::mesh || roles_[node].collider == NamedCollider::hull;
        return is_godots ? -1 : only_;
    }

private:
    [[nodiscard]] bool is_drawn(int node) const { return tree_.nodes[node].mesh >= 0 && roles_[node].is_drawn; }

    const AssetTree& tree_;
    std::span<const Role> roles_;
    /// By the parent's index plus 1, or -1 for anywhere, and the name in lower case.
    std::map<std::pair<int, std::string>, int> by_name_;
    int only_ = -1;
};

}  // namespace

Role Role::of(std::string_view name) {
    struct Mark {
        std::string_view text;
        NamedCollider collider;
        bool is_drawn = false;
    };
    constexpr std::array<Mark, 4> prefixes{{{"ucx_", NamedCollider::hulls},
                                            {"ubx_", NamedCollider::box},
                                            {"usp_", NamedCollider::sphere},
                                            {"ucp_", NamedCollider::capsule}}};
    constexpr std::array<Mark, 4> suffixes{{{"convcolonly", NamedCollider::hull},
                                            {"colonly", NamedCollider::mesh},
                                            {"convcol", NamedCollider::hull, true},
                                            {"col", NamedCollider::mesh, true}}};
    const std::string lower = lower_case(name);
    for (const Mark& mark : prefixes) {
        if (lower.starts_with(mark.text))
            return {mark.collider, false, false, std::string(name.substr(mark.text.size()))};
    }
    // Godot looks past a copy's number, and takes any of three characters before its word.
    const std::size_t end = copy_number_at(lower);
    for (const Mark& mark : suffixes) {
        if (end <= mark.text.size() || !std::string_view(lower).substr(0, end).ends_with(mark.text)) continue;
        const std::size_t start = end - mark.text.size() - 1;
        if (std::string_view("-_$").find(lower[start]) == std::string_view::npos) continue;
        return {mark.collider, mark.is_drawn, false, std::string(name.substr(0, start)).append(name.substr(end))};
    }
    const bool is_coarse = is_coarse_level(lower);
    return {NamedCollider::none, !is_coarse, is_coarse};
}

std::vector<std::string_view> inherited_names(const AssetTree& tree) {
    std::vector<std::string_view> names;
    names.reserve(tree.nodes.size());
    for (const AssetNode& node : tree.nodes)
        names.push_back(node.name.empty() && node.parent >= 0 ? names[node.parent] : std::string_view(node.name));
    return names;
}

std::vector<Role> roles_of(const AssetTree& tree) {
    // The names of a mechanism's links mean nothing to an engine.
    if (!tree.joints.empty()) return std::vector<Role>(tree.nodes.size());
    std::vector<Role> roles;
    roles.reserve(tree.nodes.size());
    bool shows_any = false;
    for (const AssetNode& node : tree.nodes) {
        const bool inherits = node.parent >= 0 && (node.name.empty() || roles[node.parent].is_coarse);
        roles.push_back(inherits ? roles[node.parent] : Role::of(node.name));
        shows_any = shows_any || (node.mesh >= 0 && roles.back().is_drawn);
    }
    if (shows_any) return roles;
    for (Role& role : roles) {
        role.is_drawn = true;
        role.is_coarse = false;
    }
    return roles;
}

std::vector<int> collider_owners(const AssetTree& tree, std::span<const Role> roles) {
    std::vector<int> owners(tree.nodes.size(), -1);
    std::optional<OwnerFinder> finder;
    for (int node = 0; node < std::ssize(owners); ++node) {
        if (tree.nodes[node].mesh < 0 || roles[node].is_drawn || roles[node].collider == NamedCollider::none) continue;
        if (!finder) finder.emplace(tree, roles);
        owners[node] = finder->owner_of(node);
    }
    return owners;
}

}  // namespace hitlab
