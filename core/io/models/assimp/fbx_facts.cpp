#include <unordered_map>

#include "core/base/text.hpp"
#include "core/io/models/assimp/facts.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {
namespace {

/// Returns the value of a record's property, which follows its name, two types and its flags.
std::optional<double> fbx_property(const FbxRecord& record, std::string_view name) {
    for (const FbxRecord& property : record["Properties70"].children) {
        if (property.value(0) == name) return parse_number(property.value(4));
    }
    return std::nullopt;
}

/// The objects of an FBX, and the connections between them.
class FbxGraph {
public:
    explicit FbxGraph(const FbxRecord& root) : objects_(root["Objects"].children), attached_(objects_.size()) {
        std::unordered_map<std::string_view, int> by_id;
        for (int i = 0; i < std::ssize(objects_); ++i) by_id.try_emplace(objects_[i].value(0), i);
        for (const FbxRecord& connection : root["Connections"].children) {
            const auto child = by_id.find(connection.value(1));
            const auto parent = by_id.find(connection.value(2));
            if (connection.value(0) == "OO" && child != by_id.end() && parent != by_id.end())
                attached_[parent->second].push_back(child->second);
        }
    }

    [[nodiscard]] int size() const { return static_cast<int>(objects_.size()); }
    [[nodiscard]] const FbxRecord& operator[](int object) const { return objects_[object]; }

    /// Returns the name without its class.
    [[nodiscard]] std::string name(int object) const {
        const std::string_view full = objects_[object].value(1);
        const std::size_t mark = full.find("::");
        return std::string(mark == std::string_view::npos ? full : full.substr(mark + 2));
    }

    /// Returns the objects of a kind that are attached to `object`. An empty `subclass` matches all.
    [[nodiscard]] std::vector<int> attached(int object, std::string_view kind, std::string_view subclass = {}) const {
        std::vector<int> found = attached_[object];
        std::erase_if(found, [&](int other) {
            return objects_[other].name != kind || (!subclass.empty() && objects_[other].value(2) != subclass);
        });
        return found;
    }

private:
    const std::vector<FbxRecord>& objects_;
    std::vector<std::vector<int>> attached_;
};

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

/// A channel blends through its shapes in turn, and each reaches full weight at its own percentage.
void add_morph_weights(const FbxGraph& graph, int channel, const std::string& node, FileFacts& facts) {
    const double stated = parse_number(graph[channel]["DeformPercent"].value(0)).value_or(0);
    const double percent = fbx_property(graph[channel], "DeformPercent").value_or(stated);
    const std::vector<int> shapes = graph.attached(channel, "Geometry");
    std::vector<double> whole_at = graph[channel]["FullWeights"].numbers;
    // Blender puts a weight for each vertex there.
    if (shapes.size() == 1 || whole_at.size() != shapes.size()) whole_at.assign(shapes.size(), 100);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const double start = i == 0 ? 0 : whole_at[i - 1];
        const bool is_fading = i + 1 < shapes.size() && percent > whole_at[i];
        double weight = is_fading ? (whole_at[i + 1] - percent) / (whole_at[i + 1] - whole_at[i])
                                  : (percent - start) / (whole_at[i] - start);
        if (!std::isfinite(weight) || (weight < 0 && shapes.size() > 1)) weight = 0;
        // Depending on its version, Assimp names a target after the shape or after the channel.
        facts.morph_weights[{node, graph.name(shapes[i])}] = weight;
        if (shapes.size() == 1) facts.morph_weights.try_emplace({node, graph.name(channel)}, weight);
    }
}

void add_deformers(const FbxGraph& graph, int model, FileFacts& facts) {
    for (const int geometry : graph.attached(model, "Geometry")) {
        for (const int skin : graph.attached(geometry, "Deformer", "Skin"))
            add_bind_matrices(graph, skin, graph.name(model), facts);
        for (const int shape : graph.attached(geometry, "Deformer", "BlendShape")) {
            for (const int channel : graph.attached(shape, "Deformer"))
                add_morph_weights(graph, channel, graph.name(model), facts);
        }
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

    for (const FbxRecord& type : root["Definitions"].children) {
        if (type.value(0) == "Model" && fbx_property(type["PropertyTemplate"], "InheritType") == 0)
            facts.default_inheritance = ScaleInheritance::after_rotation;
    }
    return facts;
}

}  // namespace hitlab::assimp
