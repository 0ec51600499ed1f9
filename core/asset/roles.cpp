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

/// Returns the length of a Maya namespace, as in "kit:props:Rock", with its last colon.
std::size_t namespace_length(std::string_view name) {
    const std::size_t colon = name.rfind(':');
    return colon == std::string_view::npos ? 0 : colon + 1;
}

/// Returns where one of Godot's suffixes starts, with its separator, or npos. `name` must be in lower case. Godot
/// ignores the digits, dots, blanks and underscores that follow a suffix, and takes one with a $ anywhere.
std::size_t suffix_at(std::string_view name, std::string_view suffix) {
    for (std::size_t at = name.find('$'); at != std::string_view::npos; at = name.find('$', at + 1)) {
        if (name.substr(at + 1).starts_with(suffix)) return at;
    }
    name = name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
    if (name.size() <= suffix.size() || !name.ends_with(suffix)) return std::string_view::npos;
    const std::size_t at = name.size() - suffix.size() - 1;
    return name[at] == '-' || name[at] == '_' ? at : std::string_view::npos;
}

/// Returns what a node's name means, given that of its parent.
NameMeaning meaning_of(const AssetTree& tree, const AssetNode& node, const NameMeaning* above) {
    if (above && (node.name.empty() || above->is_left_out)) return *above;
    NameMeaning meaning = NameMeaning::of(node.name);
    const bool is_plain = meaning.is_drawn && meaning.collider == MeshColliderType::none;
    if (!is_plain || node.mesh < 0 || tree.meshes[node.mesh].name.empty()) return meaning;
    // Godot also takes -col and -convcol from the name of the mesh itself.
    const NameMeaning of_mesh = NameMeaning::of(tree.meshes[node.mesh].name);
    if (of_mesh.is_drawn && !of_mesh.moves) meaning.collider = of_mesh.collider;
    return meaning;
}

void take_role(AssetNode& node, const NameMeaning& meaning) {
    if (meaning.is_left_out) {
        node.role = NodeRole::lod;
        node.colliders.clear();
        node.body = {};
    } else if (!meaning.is_drawn && node.role == NodeRole::visible) {
        node.role = meaning.collider == MeshColliderType::none ? NodeRole::hidden : NodeRole::collision;
    }
}

/// Marks the nodes that have colliders already, or whose meshes are colliders.
std::vector<bool> nodes_in_colliders(const AssetTree& tree) {
    std::vector<bool> is_used(tree.nodes.size());
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
        for (const NodeCollider& collider : tree.nodes[i].colliders) {
            is_used[i] = true;
            if (const auto* source = std::get_if<MeshCollider>(&collider)) is_used[source->node] = true;
        }
    }
    return is_used;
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
        // A name without its namespace comes second to any node that has just that name.
        for (int node = 0; node < std::ssize(tree.nodes); ++node) {
            if (const std::size_t skipped = namespace_length(names[node]); skipped > 0 && is_drawn(node))
                by_name_.try_emplace({-1, lower_case(names[node].substr(skipped))}, node);
        }
    }

    [[nodiscard]] int owner_of(int node) const {
        const int parent = tree_.nodes[node].parent;
        const std::string name = lower_case(meanings_[node].subject);
        for (const std::string& candidate : {name, name.substr(namespace_length(name))}) {
            if (const std::optional<int> found = find(candidate, parent)) return *found;
        }
        if (parent >= 0 && is_drawn(parent)) return parent;
        // Only Godot has colliders without an owner.
        const bool is_godots =
            meanings_[node].collider == MeshColliderType::mesh || meanings_[node].collider == MeshColliderType::hull;
        return is_godots ? -1 : only_;
    }

private:
    [[nodiscard]] bool is_drawn(int node) const { return tree_.nodes[node].is_drawn(); }

    /// "door_00.001" may stand for door_00.001, door_00 or door. Of equal names, a child of `parent` wins.
    [[nodiscard]] std::optional<int> find(std::string name, int parent) const {
        for (std::size_t length = 0; length != name.size(); name.resize(copy_number_at(name))) {
            length = name.size();
            for (const std::string& candidate : {name, name + "_lod0"}) {
                for (const int scope : {parent + 1, -1}) {
                    if (const auto found = by_name_.find({scope, candidate}); found != by_name_.end())
                        return found->second;
                }
            }
        }
        return std::nullopt;
    }

    const AssetTree& tree_;
    std::span<const NameMeaning> meanings_;
    /// The key is the parent's index plus 1, or -1 for any parent, and the name in lower case.
    std::map<std::pair<int, std::string>, int> by_name_;
    int only_ = -1;
};

}  // namespace

NameMeaning NameMeaning::of(std::string_view name) {
    using enum MeshColliderType;
    using Mark = std::pair<std::string_view, NameMeaning>;
    static const std::array<Mark, 4> prefixes{
        {{"ucx_", {hulls, false}}, {"ubx_", {box, false}}, {"usp_", {sphere, false}}, {"ucp_", {capsule, false}}}};
    // A suffix comes before the shorter ones that it starts with. Godot's -occ changes nothing that matters here.
    static const std::array<Mark, 10> suffixes{{{"noimp", {none, false, true}},
                                                {"occonly", {none, false, true}},
                                                {"navmesh", {none, false}},
                                                {"colonly", {mesh, false}},
                                                {"convcolonly", {hull, false}},
                                                {"rigid", {.collider = hull, .moves = true}},
                                                {"col", {mesh}},
                                                {"convcol", {hull}},
                                                {"vehicle", {.moves = true}},
                                                {"wheel", {.is_wheel = true}}}};
    const auto without = [&](NameMeaning meaning, std::size_t at, std::size_t length) {
        meaning.subject = std::string(name).erase(at, length);
        return meaning;
    };
    const std::string lower = lower_case(name);
    for (const std::size_t at : {std::size_t{0}, namespace_length(lower)}) {
        for (const auto& [text, meaning] : prefixes) {
            if (std::string_view(lower).substr(at).starts_with(text)) return without(meaning, at, text.size());
        }
    }
    for (const auto& [text, meaning] : suffixes) {
        if (const std::size_t at = suffix_at(lower, text); at != std::string_view::npos)
            return without(meaning, at, text.size() + 1);
    }
    const bool is_lod = is_lod_name(lower);
    return {none, !is_lod, is_lod};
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
        meanings.push_back(meaning_of(tree, node, node.parent < 0 ? nullptr : &meanings[node.parent]));
        shows_any = shows_any || (node.is_drawn() && meanings.back().is_drawn);
    }
    for (std::size_t i = 0; shows_any && i < meanings.size(); ++i) take_role(tree.nodes[i], meanings[i]);

    const std::vector<bool> is_used = nodes_in_colliders(tree);
    std::vector<bool> is_in_vehicle(tree.nodes.size());
    std::optional<OwnerFinder> finder;
    for (int index = 0; index < std::ssize(meanings); ++index) {
        const NameMeaning& meaning = meanings[index];
        AssetNode& node = tree.nodes[index];
        is_in_vehicle[index] = meaning.is_vehicle() || (node.parent >= 0 && is_in_vehicle[node.parent]);
        if (meaning.moves && !node.body.type && (node.mesh >= 0 || meaning.is_vehicle()))
            node.body.type = BodyType::moving;
        if (node.mesh < 0 || is_used[index]) continue;
        if (meaning.is_wheel && is_in_vehicle[index])
            node.colliders.emplace_back(MeshCollider{index, MeshColliderType::none});
        const bool is_solid_anyway = meaning.collider == MeshColliderType::mesh && meaning.is_drawn &&
                                     node.is_drawn() && tree.collides_by_meshes;
        if (meaning.collider == MeshColliderType::none || is_solid_anyway) continue;
        const bool seeks_owner = shows_any && !meaning.is_drawn;
        if (seeks_owner && !finder) finder.emplace(tree, meanings);
        const int owner = seeks_owner ? finder->owner_of(index) : -1;
        tree.nodes[owner < 0 ? index : owner].colliders.emplace_back(MeshCollider{index, meaning.collider});
    }
}

}  // namespace hitlab
