#include "core/view/draw/skinned_looks.hpp"

namespace hitlab {
namespace {

SkinVertex strongest_four(std::span<const Rig::Weight> weights) {
    weights = weights.first(std::min<std::size_t>(weights.size(), 4));
    double total = 0;
    for (const Rig::Weight& weight : weights) total += std::max(weight.share, 0.0);
    SkinVertex vertex{glm::vec4(static_cast<float>(weights[0].anchor))};
    // The first gets what rounding leaves, since shares that do not add up would pull the vertex toward the origin.
    vertex.shares[0] = 65'535;
    for (int i = 1; i < std::ssize(weights); ++i) {
        vertex.bones[i] = static_cast<float>(weights[i].anchor);
        vertex.shares[i] = static_cast<std::uint16_t>(std::max(weights[i].share, 0.0) / total * 65'535);
        vertex.shares[0] -= vertex.shares[i];
    }
    return vertex;
}

}  // namespace

DetailLevels skinned_levels(const DetailLevels& at_rest, const Rig& rig) {
    const std::vector<Affine> places = rig.skin().pose({});
    const DetailLevels weighted = at_rest.remade([&](RenderMesh mesh) {
        mesh.bone_count = static_cast<std::uint32_t>(places.size());
        for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
            const std::span<const Rig::Weight> weights = rig.weights(mesh.sources[i]);
            mesh.skin.push_back(strongest_four(weights));
            Mat3 blend(0);
            for (const auto& [anchor, share] : weights) blend += places[anchor].linear * share;
            glm::i8vec4& normal = mesh.vertices[i].normal;
            normal = {round(turned_normal(inverse(blend), glm::vec3(normal)) * 127.0F), 0};
        }
        return mesh;
    });
    return morphed_levels(weighted, rig.unskinned());
}

DetailLevels morphed_levels(const DetailLevels& skinned, std::span<const Vec3> unskinned) {
    return skinned.remade([&](RenderMesh mesh) {
        for (std::size_t i = 0; i < mesh.vertices.size(); ++i) mesh.vertices[i].position = unskinned[mesh.sources[i]];
        return mesh;
    });
}

std::pair<RenderMeshPtr, RenderMeshPtr> divided_mesh(const RenderMesh& mesh, std::span<const Triangle> triangles) {
    std::vector<bool> is_used(mesh.sources.empty() ? 0 : std::ranges::max(mesh.sources) + 1);
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t vertex : triangle) is_used.at(vertex) = true;
    }
    std::array halves{std::make_shared<RenderMesh>(mesh), std::make_shared<RenderMesh>(mesh)};
    for (const auto& half : halves) half->indices.clear();
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const std::span corners = std::span(mesh.indices).subspan(first, 3);
        const bool is_in =
            std::ranges::all_of(corners, [&](std::uint32_t index) { return is_used[mesh.sources[index]]; });
        std::ranges::copy(corners, std::back_inserter(halves[is_in ? 0 : 1]->indices));
    }
    for (const auto& half : halves) half->sections = {{0, static_cast<std::uint32_t>(half->indices.size())}};
    return {halves[0], halves[1]};
}

Affine blended_bones(const SkinVertex& vertex, std::span<const Affine> bones) {
    Affine blend{Mat3(0)};
    for (int i = 0; i < 4; ++i) {
        const Affine& bone = bones[static_cast<std::size_t>(vertex.bones[i])];
        blend.linear += bone.linear * (vertex.shares[i] / 65'535.0);
        blend.offset += bone.offset * (vertex.shares[i] / 65'535.0);
    }
    return blend;
}

}  // namespace hitlab
