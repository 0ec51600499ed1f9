#include "core/base/text.hpp"
#include "core/io/models/assimp/fbx_graph.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {
namespace {

/// A cluster's Transform is the inverse bind matrix.
void add_bind_matrices(const FbxGraph& graph, int skin, const std::string& node, FileFacts& facts) {
    for (const int cluster : graph.attached(skin, "Deformer", "Cluster")) {
        const std::vector<double>& numbers = graph[cluster]["Transform"].numbers;
        const std::vector<int> bones = graph.attached(cluster, "Model");
        if (numbers.size() != 16 || bones.empty()) continue;
        const Affine matrix = from_columns([&](std::size_t i) { return numbers[i]; });
        const auto [entry, is_new] = facts.bind_matrices.try_emplace({node, graph.name(bones[0])}, matrix);
        if (!is_new && entry->second != matrix) entry->second.reset();
    }
}

void add_deformers(const FbxGraph& graph, int model, FileFacts& facts) {
    for (const int geometry : graph.attached(model, "Geometry")) {
        for (const int skin : graph.attached(geometry, "Deformer", "Skin"))
            add_bind_matrices(graph, skin, graph.name(model), facts);
    }
}

Result<> check_clusters(const FbxGraph& graph) {
    for (int object = 0; object < graph.size(); ++object) {
        if (graph[object].name == "Deformer" && graph[object].value(2) == "Cluster" &&
            graph.attached(object, "Model").empty())
            return fail("the joint of the skin cluster \"{}\" is missing", excerpt(graph.name(object)));
    }
    return {};
}

}  // namespace

Result<FileFacts> fbx_facts(std::string_view bytes) {
    HITLAB_TRY(root, parse_fbx_records(bytes));
    const double version = parse_number(root["FBXHeaderExtension"]["FBXVersion"].value(0)).value_or(0);
    if (version == 0) return fail("not an FBX file: it has no FBXHeaderExtension");
    if (version < 7100) return fail("FBX {:.1f} is too old; export it again as FBX 2011 or newer", version / 1000);

    const FbxGraph graph(root);
    std::vector<std::vector<int>> children(graph.size());
    FileFacts facts;
    for (int object = 0; object < graph.size(); ++object) {
        if (graph[object].name != "Model") continue;
        children[object] = graph.attached(object, "Model");
        add_deformers(graph, object, facts);
    }
    HITLAB_CHECK(check_node_graph(
        children.size(), [&](int object) { return std::span<const int>(children[object]); },
        [&](int object) { return fmt::format("node \"{}\"", excerpt(graph.name(object))); }));
    HITLAB_CHECK(check_clusters(graph));

    facts.animate = [records = std::make_shared<const FbxRecord>(std::move(root)),
                     size = bytes.size()](AssetTree& tree) { return animate_fbx(*records, size, tree); };
    return facts;
}

}  // namespace hitlab::assimp
