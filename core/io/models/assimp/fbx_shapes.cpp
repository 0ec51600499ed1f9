#include "core/io/models/assimp/fbx_shapes.hpp"

#include "core/base/text.hpp"
#include "core/io/models/assimp/fbx_stack.hpp"

namespace hitlab::assimp {
namespace {

/// The shapes of one mesh times its vertices.
constexpr std::size_t max_shape_offsets = 200'000'000;

bool is_index_below(double number, std::size_t count) {
    return number >= 0 && number < static_cast<double>(count);
}

Vec3 triple_at(std::span<const double> numbers, std::size_t index) {
    return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

/// Returns the control point of each vertex of a mesh. Assimp makes a vertex of each corner of a polygon, and groups
/// the polygons by material, in the order of first use.
Result<std::vector<std::size_t>> control_points(const FbxRecord& geometry, const Affine& geometric, const Mesh& mesh) {
    const std::vector<double>& positions = geometry["Vertices"].numbers;
    const std::vector<double>& materials = geometry["LayerElementMaterial"]["Materials"].numbers;
    const bool has_one_material = geometry["LayerElementMaterial"]["MappingInformationType"].value(0) == "AllSame";
    std::map<double, std::size_t> group_of;
    std::vector<std::vector<std::size_t>> groups;
    std::size_t polygon = 0;
    for (const double stated : geometry["PolygonVertexIndex"].numbers) {
        // The last corner of a polygon is stored as its complement.
        const double index = stated < 0 ? -stated - 1 : stated;
        if (!is_index_below(index, positions.size() / 3)) return fail("a polygon names a vertex that is missing");
        const double material = has_one_material || polygon >= materials.size() ? 0 : materials[polygon];
        const auto [group, is_new] = group_of.try_emplace(material, groups.size());
        (is_new ? groups.emplace_back() : groups[group->second]).push_back(static_cast<std::size_t>(index));
        if (stated < 0) ++polygon;
    }
    std::vector<std::size_t> points;
    for (const std::vector<std::size_t>& group : groups) points.insert(points.end(), group.begin(), group.end());

    const Aabb box = Aabb::of(mesh.vertices);
    const double float_error = 1e-5 * (length(box.min) + length(box.max) + length(geometric.offset));
    const auto is_at = [&](std::size_t point, const Vec3& vertex) {
        return distance(geometric(triple_at(positions, point)), vertex) <= float_error;
    };
    if (!std::ranges::equal(points, mesh.vertices, is_at)) return fail("they cannot be matched with its vertices");
    return points;
}

struct NamedShape {
    std::string name;
    const FbxRecord* record;
    /// For each index, the percentage of its move that applies. It is empty if all of each does.
    std::span<const double> mask;
};

Result<> add_morph_targets(const FbxGraph& graph, int model, int geometry, std::span<const NamedShape> shapes,
                           AssetMesh& mesh) {
    if (shapes.size() * mesh.model.mesh.vertices.size() > max_shape_offsets)
        return fail("they move more than {} vertices in all", with_commas(max_shape_offsets));
    const Affine geometric =
        Transform{graph.vector(model, "GeometricTranslation", 0),
                  from_euler(graph.vector(model, "GeometricRotation", 0)), graph.vector(model, "GeometricScaling", 1)}
            .affine();
    HITLAB_TRY(points, control_points(graph[geometry], geometric, mesh.model.mesh));
    for (const auto& [name, record, mask] : shapes) {
        const std::vector<double>& indices = (*record)["Indexes"].numbers;
        const std::vector<double>& moves = (*record)["Vertices"].numbers;
        std::vector<glm::vec3> by_point(graph[geometry]["Vertices"].numbers.size() / 3, glm::vec3(0));
        if (moves.size() != 3 * indices.size())
            return fail("\"{}\" has {} indices and {} coordinates", excerpt(name), indices.size(), moves.size());
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (!is_index_below(indices[i], by_point.size()))
                return fail("\"{}\" moves a vertex that is missing", excerpt(name));
            by_point[static_cast<std::size_t>(indices[i])] =
                geometric.linear * triple_at(moves, i) * (mask.size() == indices.size() ? mask[i] / 100 : 1);
        }
        std::vector<glm::vec3>& offsets = mesh.morphs.emplace_back(MorphTarget{name}).offsets;
        offsets.reserve(points.size());
        for (const std::size_t point : points) offsets.push_back(by_point[point]);
    }
    return {};
}

}  // namespace

void ShapeChannel::set_weights(double percent, std::span<double> weights) const {
    assert(stages.size() >= 2);
    const auto to = std::ranges::upper_bound(stages.begin() + 1, stages.end() - 1, percent, {}, &Stage::percent);
    const auto from = to - 1;
    const double share = to->percent > from->percent ? (percent - from->percent) / (to->percent - from->percent) : 0;
    if (from->morph >= 0) weights[from->morph] = 1 - share;
    if (to->morph >= 0) weights[to->morph] = share;
}

Result<std::vector<ShapeChannel>> read_blend_shapes(const FbxGraph& graph, int model, AssetMesh& mesh) {
    std::vector<ShapeChannel> channels;
    const std::vector<int> geometries = graph.attached(model, "Geometry", "Mesh");
    if (geometries.empty()) return channels;
    const int geometry = geometries.front();
    std::vector<NamedShape> shapes;
    const auto add_stage = [&](double percent, NamedShape shape) {
        channels.back().stages.push_back({std::isnormal(percent) ? percent : 100, static_cast<int>(shapes.size())});
        shapes.push_back(std::move(shape));
    };
    // In FBX 7.1 the shapes are inside the geometry, and each has a property of its name there.
    for (const FbxRecord& shape : graph[geometry].children) {
        if (shape.name != "Shape") continue;
        channels.push_back({geometry, shape.value(0), graph.number(geometry, shape.value(0)).value_or(0)});
        add_stage(100, {std::string(shape.value(0)), &shape});
    }
    for (const int deformer : graph.attached(geometry, "Deformer", "BlendShape")) {
        for (const int object : graph.attached(deformer, "Deformer")) {
            const std::vector<int> stages = graph.attached(object, "Geometry");
            if (stages.empty()) continue;
            const double stated = parse_number(graph[object]["DeformPercent"].value(0)).value_or(0);
            channels.push_back({object, "DeformPercent", graph.number(object, "DeformPercent").value_or(stated)});
            // Blender puts the weights of a shape key's vertex group there.
            const std::span<const double> percents = graph[object]["FullWeights"].numbers;
            const bool is_mask = percents.size() != stages.size();
            for (std::size_t i = 0; i < stages.size(); ++i)
                add_stage(is_mask ? 100 : percents[i],
                          {graph.name(stages[i]), &graph[stages[i]], percents.first(is_mask ? percents.size() : 0)});
            std::ranges::stable_sort(channels.back().stages, {}, &ShapeChannel::Stage::percent);
        }
    }
    if (!shapes.empty() && mesh.morphs.empty()) HITLAB_CHECK(add_morph_targets(graph, model, geometry, shapes, mesh));
    if (mesh.morphs.size() != shapes.size()) return fail("its instances differ in their number");
    return channels;
}

}  // namespace hitlab::assimp
