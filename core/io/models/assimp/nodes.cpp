#include "core/io/models/assimp/nodes.hpp"

#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

constexpr std::string_view helper_mark = "$AssimpFbx$_";

void collect_nodes(const aiNode& node, SourceNode pending, std::vector<SourceNode>& nodes) {
    const std::string_view name = node.mName.C_Str();
    const std::size_t mark = name.find(helper_mark);
    if (mark == std::string_view::npos) {
        pending.chain.push_back(&node);
        for (const aiNode* link : pending.chain) pending.own = pending.own * to_affine(link->mTransformation);
        pending.world = pending.parent < 0 ? pending.own : nodes[pending.parent].world * pending.own;
        nodes.push_back(std::move(pending));
        pending = {.parent = static_cast<int>(nodes.size()) - 1};
    } else if (!name.substr(mark + helper_mark.size()).starts_with("Geometric")) {
        pending.chain.push_back(&node);
    } else if (!name.ends_with("Inverse")) {
        // The inverse only shields the children, to which we never apply the geometric transform.
        pending.geometric = pending.geometric * to_affine(node.mTransformation);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) collect_nodes(*child, pending, nodes);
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

std::vector<SourceNode> source_nodes(const aiScene& scene, bool keeps_root) {
    assert(scene.mRootNode);
    std::vector<SourceNode> nodes;
    const aiNode& root = *scene.mRootNode;
    if (keeps_root) {
        collect_nodes(root, {}, nodes);
        return nodes;
    }
    for (const aiNode* child : std::span(root.mChildren, root.mNumChildren)) collect_nodes(*child, {}, nodes);
    return nodes;
}

}  // namespace hitlab::assimp
