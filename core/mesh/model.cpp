#include "core/mesh/model.hpp"

namespace hitlab {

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

void Model::convert(const Conversion& conversion) {
    const Affine affine = conversion.affine();
    if (affine == Affine{}) return;
    for (Vec3& vertex : mesh.vertices) vertex = affine(vertex);
    for (glm::vec3& normal : normals.values) normal = conversion.axes * Vec3(normal);
    for (NamedMesh& named : collision_meshes) {
        for (Vec3& vertex : named.mesh.vertices) vertex = affine(vertex);
    }
}

}  // namespace hitlab
