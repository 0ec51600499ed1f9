#include "core/asset/bake.hpp"

#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {

Result<Model> bake(const AssetTree& tree, const TreePose& pose) {
    assert(pose.places.size() == tree.nodes.size());
    std::vector<bool> is_collision_mesh(tree.nodes.size());
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const AssetNode& node : tree.nodes) {
        for (const NodeCollider& collider : node.colliders) {
            const auto* source = std::get_if<MeshCollider>(&collider);
            if (source && source->type != MeshColliderType::none) is_collision_mesh[source->node] = true;
        }
    }
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
        if (!tree.nodes[i].is_drawn() && !is_collision_mesh[i]) continue;
        const Mesh& mesh = tree.meshes[tree.nodes[i].mesh].model.mesh;
        vertices += mesh.vertices.size();
        triangles += mesh.triangles.size();
    }
    if (triangles > limits::triangles || vertices > 3 * limits::triangles) {
        return fail(
            "as one model it has {} and {} vertices, and the limit is {} triangles; split into objects, its "
            "instances share their meshes",
            counted(triangles, "triangle"), with_commas(vertices), with_commas(limits::triangles));
    }

    Model model{.materials = tree.materials,
                .declared = tree.declared,
                .asked = tree.asked,
                .warnings = tree.warnings,
                .side_files = tree.side_files};
    model.mesh.vertices.reserve(vertices);
    model.mesh.triangles.reserve(triangles);
    const std::vector<Affine> world = world_transforms(tree, pose);
    const std::vector<std::string_view> names = inherited_names(tree);
    for (int node = 0; node < std::ssize(tree.nodes); ++node) {
        if (!tree.nodes[node].is_drawn() && !is_collision_mesh[node]) continue;
        const Model posed = posed_mesh(tree, pose, world, node);
        if (is_collision_mesh[node]) model.collision_meshes.push_back({std::string(names[node]), welded(posed.mesh)});
        if (!tree.nodes[node].is_drawn()) continue;
        model.append(posed, names[node].empty() ? -1 : static_cast<int>(model.groups.size()));
        if (names[node].empty()) continue;
        model.groups.emplace_back(names[node]);
        model.group_nodes.push_back(node);
    }
    for (const AssetNode& node : tree.nodes) model.nodes.push_back({node.name, node.parent});
    return model;
}

}  // namespace hitlab
