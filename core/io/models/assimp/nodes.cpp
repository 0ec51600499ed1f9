#include "core/io/models/assimp/nodes.hpp"

#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

constexpr std::string_view helper_mark = "$AssimpFbx$_";

void collect_nodes(const aiNode& node, SourceNode pending, const FileFacts& facts, std::vector<SourceNode>& nodes) {
    const std::string_view name = node.mName.C_Str();
    const std::size_t mark = name.find(helper_mark);
    if (mark == std::string_view::npos) {
        pending.chain.push_back(&node);
        for (const aiNode* link : pending.chain) pending.own = pending.own * to_affine(link->mTransformation);
        const double stated = metadata_number(node.mMetaData, "InheritType").value_or(-1);
        pending.inheritance = stated >= 0 && stated <= 2 ? static_cast<ScaleInheritance>(static_cast<int>(stated))
                                                         : facts.default_inheritance;
        const Affine placed = in_parent(nodes, pending, pending.own);
        pending.world = pending.parent < 0 ? placed : nodes[pending.parent].world * placed;
        nodes.push_back(std::move(pending));
        pending = {.parent = static_cast<int>(nodes.size()) - 1};
    } else if (!name.substr(mark + helper_mark.size()).starts_with("Geometric")) {
        pending.chain.push_back(&node);
    } else if (!name.ends_with("Inverse")) {
        // The inverse only shields the children, to which we never apply the geometric transform.
        pending.geometric = pending.geometric * to_affine(node.mTransformation);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
        collect_nodes(*child, pending, facts, nodes);
}

}  // namespace

Affine to_affine(const aiMatrix4x4& m) {
    return {Mat3(Vec3(m.a1, m.b1, m.c1), Vec3(m.a2, m.b2, m.c2), Vec3(m.a3, m.b3, m.c3)), Vec3(m.a4, m.b4, m.c4)};
}

std::optional<double> metadata_number(const aiMetadata* metadata, const std::string& key) {
    if (!metadata) return std::nullopt;
    if (std::int32_t value = 0; metadata->Get(key, value)) return value;
    if (float value = 0; metadata->Get(key, value)) return parse_number(fmt::format("{}", value));
    if (double value = 0; metadata->Get(key, value)) return value;
    return std::nullopt;
}

std::vector<SourceNode> source_nodes(const aiScene& scene, const FileFacts& facts, bool keeps_root) {
    assert(scene.mRootNode);
    std::vector<SourceNode> nodes;
    const aiNode& root = *scene.mRootNode;
    if (keeps_root) {
        collect_nodes(root, {}, facts, nodes);
        return nodes;
    }
    for (const aiNode* child : std::span(root.mChildren, root.mNumChildren)) collect_nodes(*child, {}, facts, nodes);
    return nodes;
}

// With R and S for the rotation and the scale of the parent in the world, and r and s for the node's own, the node's
// linear part in the world is R S r s by the plain rule and R r S s by the other two. Rrs first takes the parent's own
// scale out of S. In all three, the node's place is the parent's matrix times its own offset.
Affine in_parent(std::span<const SourceNode> nodes, const SourceNode& node, const Affine& own) {
    assert(node.parent < std::ssize(nodes));
    if (node.parent < 0 || node.inheritance == ScaleInheritance::plain) return own;
    const SourceNode& parent = nodes[node.parent];
    if (determinant(parent.world.linear) == 0 || determinant(own.linear) == 0) return own;
    const Mat3 parent_scale = transpose(mat3_cast(Transform::from(parent.world).rotation)) * parent.world.linear;
    Mat3 inherited = parent_scale;
    if (node.inheritance == ScaleInheritance::none) inherited *= scaling(1.0 / Transform::from(parent.own).scale);
    const Mat3 turn = mat3_cast(Transform::from(own).rotation);
    return {inverse(parent_scale) * turn * inherited * transpose(turn) * own.linear, own.offset};
}

}  // namespace hitlab::assimp
