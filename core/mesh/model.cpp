#include "core/mesh/model.hpp"

#include <numeric>
#include <unordered_map>

#include "core/mesh/adjacency.hpp"

namespace hitlab {
namespace {

template <class T>
void append_attribute(CornerAttribute<T>& to, const CornerAttribute<T>& from, std::size_t earlier, std::size_t added) {
    constexpr std::uint32_t missing = CornerAttribute<T>::missing;
    if (to.indices.empty() && from.indices.empty()) return;
    to.indices.resize(earlier, {missing, missing, missing});
    const auto base = static_cast<std::uint32_t>(to.values.size());
    for (Triangle triangle : from.indices) {
        for (std::uint32_t& index : triangle) index = index == missing ? missing : base + index;
        to.indices.push_back(triangle);
    }
    to.indices.resize(earlier + added, {missing, missing, missing});
    to.values.insert(to.values.end(), from.values.begin(), from.values.end());
}

/// Copies the triangles of some runs with compacted indices, and returns the old index of each new one. An index of
/// `count` or more is left unchanged.
std::vector<std::uint32_t> copy_renumbered(const std::vector<Triangle>& from, std::span<const TriangleRun> runs,
                                           std::size_t count, std::vector<Triangle>& to) {
    std::vector<std::uint32_t> old_indices;
    if (from.empty()) return old_indices;
    // Use a map, since a table as long as the model would make thousands of small groups slow.
    std::unordered_map<std::uint32_t, std::uint32_t> new_indices;
    for (const TriangleRun& run : runs) {
        assert(run.first + run.count <= from.size());
        for (Triangle triangle : std::span(from).subspan(run.first, run.count)) {
            for (std::uint32_t& index : triangle) {
                if (index >= count) continue;
                const auto [entry, is_new] = new_indices.try_emplace(index, old_indices.size());
                if (is_new) old_indices.push_back(index);
                index = entry->second;
            }
            to.push_back(triangle);
        }
    }
    return old_indices;
}

template <class T>
CornerAttribute<T> attribute_piece(const CornerAttribute<T>& whole, std::span<const TriangleRun> runs) {
    CornerAttribute<T> piece;
    for (const std::uint32_t index : copy_renumbered(whole.indices, runs, whole.values.size(), piece.indices))
        piece.values.push_back(whole.values[index]);
    return piece;
}

/// Returns the model's vertex colours, or if it has none, its materials' colours, which vertex colours override.
std::vector<Color> vertex_colors(const Model& model, std::span<const Material> materials) {
    if (!model.colors.empty()) return model.colors;
    std::vector<Color> colors(model.mesh.vertices.size(), white);
    for (const TriangleRun& run : model.runs) {
        if (run.material < 0 || run.material >= std::ssize(materials)) continue;
        for (const Triangle& triangle : std::span(model.mesh.triangles).subspan(run.first, run.count))
            colors[triangle[0]] = colors[triangle[1]] = colors[triangle[2]] = materials[run.material].color;
    }
    return colors;
}

/// Returns for each corner the first of its fan: the corners at its vertex that no sharp edge separates from it.
std::vector<std::uint32_t> smooth_fans(const Mesh& mesh, std::span<const Vec3> faces) {
    // The crease angle is about 37 degrees, so a tube of ten sides is smooth and a chamfer is not.
    constexpr double min_smooth_cosine = 0.8;
    std::vector<std::uint32_t> first(3 * faces.size());
    std::iota(first.begin(), first.end(), 0);
    const auto root = [&](std::uint32_t corner) {
        while (first[corner] != corner) corner = first[corner] = first[first[corner]];
        return corner;
    };
    const Adjacency adjacency(mesh);
    for (std::uint32_t side = 0; side < first.size(); ++side) {
        const std::uint32_t neighbour = Adjacency::next(adjacency.across(side));
        if (vertex_at(mesh, neighbour) != vertex_at(mesh, side)) continue;
        if (dot(faces[side / 3], faces[neighbour / 3]) <= min_smooth_cosine) continue;
        const std::uint32_t a = root(side);
        const std::uint32_t b = root(neighbour);
        first[std::max(a, b)] = std::min(a, b);
    }
    for (std::uint32_t corner = 0; corner < first.size(); ++corner) first[corner] = root(corner);
    return first;
}

}  // namespace

std::string Conversion::up_axis() const {
    const Vec3 up = transpose(axes)[1];
    const int axis = largest_axis(absolute(up));
    return std::string(up[axis] < 0 ? 1 : 0, '-') + static_cast<char>('x' + axis);
}

Model Model::of(Mesh mesh) {
    Model model{.mesh = std::move(mesh)};
    model.end_run(-1, -1);
    return model;
}

void Model::end_run(int group, int material) {
    const std::uint32_t first = runs.empty() ? 0 : runs.back().first + runs.back().count;
    const auto count = static_cast<std::uint32_t>(mesh.triangles.size()) - first;
    if (count > 0) runs.push_back({first, count, group, material});
}

Mesh Model::group_mesh(int group) const {
    Mesh part;
    for (const TriangleRun& run : runs) {
        if (run.group != group) continue;
        for (std::uint32_t i = run.first; i < run.first + run.count; ++i) {
            const auto base = static_cast<std::uint32_t>(part.vertices.size());
            for (const Vec3& corner : mesh.corners(i)) part.vertices.push_back(corner);
            part.triangles.push_back({base, base + 1, base + 2});
        }
    }
    return welded(part);
}

void Model::drop_groups(const std::vector<bool>& dropped) {
    assert(dropped.size() == groups.size() && nodes.empty());
    std::vector<int> new_index(groups.size(), -1);
    std::vector<std::string> kept_groups;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (dropped[i]) continue;
        new_index[i] = static_cast<int>(kept_groups.size());
        kept_groups.push_back(groups[i]);
    }
    groups = std::move(kept_groups);
    std::erase_if(runs, [&](const TriangleRun& run) { return run.group >= 0 && dropped[run.group]; });

    const std::array lists{&mesh.triangles, &normals.indices, &uvs.indices};
    std::uint32_t kept = 0;
    for (TriangleRun& run : runs) {
        for (std::vector<Triangle>* list : lists) {
            if (!list->empty() && kept != run.first)
                std::copy_n(list->begin() + run.first, run.count, list->begin() + kept);
        }
        run = {kept, run.count, run.group < 0 ? -1 : new_index[run.group], run.material};
        kept += run.count;
    }
    for (std::vector<Triangle>* list : lists) list->resize(std::min<std::size_t>(list->size(), kept));
}

void Model::transform(const Affine& affine) {
    if (affine == Affine{}) return;
    for (Vec3& vertex : mesh.vertices) vertex = affine(vertex);
    const Mat3 normal_matrix = transpose(inverse(affine.linear));
    for (glm::vec3& normal : normals.values) normal = transformed_normal(normal_matrix, normal);
    if (determinant(affine.linear) < 0) turn_inside_out();
    for (NamedMesh& named : collision_meshes) {
        Mesh moved;
        moved.append(named.mesh, affine);
        named.mesh = std::move(moved);
    }
}

void Model::turn_inside_out() {
    for (std::vector<Triangle>* list : {&mesh.triangles, &normals.indices, &uvs.indices}) {
        for (Triangle& triangle : *list) std::swap(triangle[1], triangle[2]);
    }
}

void Model::append(const Model& other, int group) {
    assert(&other != this);
    const auto earlier = static_cast<std::uint32_t>(mesh.triangles.size());
    append_attribute(normals, other.normals, earlier, other.mesh.triangles.size());
    append_attribute(uvs, other.uvs, earlier, other.mesh.triangles.size());
    if (!colors.empty() || !other.colors.empty()) {
        if (colors.empty()) colors = vertex_colors(*this, materials);
        const std::vector<Color> added = vertex_colors(other, materials);
        colors.insert(colors.end(), added.begin(), added.end());
    }
    mesh.append(other.mesh);
    for (const TriangleRun& run : other.runs) runs.push_back({earlier + run.first, run.count, group, run.material});
}

Model Model::piece(std::span<const TriangleRun> some) const {
    Model result{.normals = attribute_piece(normals, some), .uvs = attribute_piece(uvs, some)};
    for (const std::uint32_t vertex :
         copy_renumbered(mesh.triangles, some, mesh.vertices.size(), result.mesh.triangles)) {
        result.mesh.vertices.push_back(mesh.vertices[vertex]);
        if (!colors.empty()) result.colors.push_back(colors[vertex]);
    }
    std::uint32_t first = 0;
    for (const TriangleRun& run : some) {
        result.runs.push_back({first, run.count, run.group, run.material});
        first += run.count;
    }
    return result;
}

glm::vec3 transformed_normal(const Mat3& normal_matrix, const glm::vec3& normal) {
    const Vec3 turned = normal_matrix * Vec3(normal);
    return is_finite(turned) ? normalize_or(turned, Vec3(0)) : Vec3(0);
}

std::vector<glm::vec3> corner_normals(const Model& model) {
    const Mesh mesh = welded(model.mesh);
    std::vector<Vec3> faces;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
        faces.push_back(normalize_or(area_normal(mesh.corners(i)), {0, 1, 0}));
    const std::vector<std::uint32_t> fans = smooth_fans(mesh, faces);

    // Weighting each face by its angle at the vertex makes the result independent of how a quad was triangulated.
    std::vector<Vec3> sums(fans.size(), Vec3(0));
    for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
        const Vec3& tip = mesh.vertices[vertex_at(mesh, corner)];
        const Vec3 u = mesh.vertices[vertex_at(mesh, Adjacency::next(corner))] - tip;
        const Vec3 v = mesh.vertices[vertex_at(mesh, Adjacency::previous(corner))] - tip;
        sums[fans[corner]] += faces[corner / 3] * std::atan2(length(cross(u, v)), dot(u, v));
    }

    std::vector<glm::vec3> normals;
    normals.reserve(fans.size());
    for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
        const Vec3 smooth = normalize_or(sums[fans[corner]], faces[corner / 3]);
        const std::uint32_t index = model.normals.index(corner / 3, static_cast<int>(corner % 3));
        const Vec3 own = index < model.normals.values.size() ? Vec3(model.normals.values[index]) : Vec3(0);
        normals.emplace_back(is_finite(own) ? normalize_or(own, smooth) : smooth);
    }
    return normals;
}

}  // namespace hitlab
