#include "core/view/draw/asset_meshes.hpp"

#include <tuple>

#include "core/base/parallel.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/hud.hpp"

namespace hitlab {
namespace {

SkinVertex strongest_four(std::span<const Rig::Weight> weights) {
    assert(!weights.empty());
    weights = weights.first(std::min<std::size_t>(weights.size(), 4));
    double total = 0;
    for (const Rig::Weight& weight : weights) total += std::max(weight.share, 0.0);
    SkinVertex vertex{glm::vec4(static_cast<float>(weights[0].anchor))};
    // The first weight takes the rounding error. Weights that do not sum to 1 would pull the vertex toward the origin.
    vertex.weights[0] = 65'535;
    for (int i = 1; i < std::ssize(weights); ++i) {
        vertex.bones[i] = static_cast<float>(weights[i].anchor);
        vertex.weights[i] = static_cast<std::uint16_t>(std::max(weights[i].share, 0.0) / total * 65'535);
        vertex.weights[0] -= vertex.weights[i];
    }
    return vertex;
}

/// Returns skinned levels with other bind positions, as a clip with morph targets has in every frame.
DetailLevels morphed_levels(const DetailLevels& skinned, std::span<const Vec3> unskinned) {
    return skinned.remade([&](RenderMesh mesh) {
        for (std::size_t i = 0; i < mesh.vertices.size(); ++i) mesh.vertices[i].position = unskinned[mesh.sources[i]];
        return mesh;
    });
}

DetailLevels with_skin_weights(const DetailLevels& at_rest, const Rig& rig) {
    assert(at_rest.mesh(0)->bone_count == 0);
    const std::vector<Affine> places = rig.skin().pose({});
    const DetailLevels weighted = at_rest.remade([&](RenderMesh mesh) {
        mesh.bone_count = static_cast<std::uint32_t>(places.size());
        for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
            const std::span<const Rig::Weight> weights = rig.weights(mesh.sources[i]);
            mesh.skin.push_back(strongest_four(weights));
            Mat3 blend(0);
            for (const auto& [anchor, share] : weights) blend += places[anchor].linear * share;
            glm::i8vec4& normal = mesh.vertices[i].normal;
            normal = {round(transformed_normal(inverse(blend), glm::vec3(normal)) * 127.0F), 0};
        }
        return mesh;
    });
    return morphed_levels(weighted, rig.unskinned());
}

struct AssetMeshes {
    explicit AssetMeshes(const Asset& asset) : at_rest(asset.model(), asset.name()) {}

    DetailLevels at_rest;
    Lazy<DetailLevels> skinned;
};

struct MorphedMeshes {
    MorphedMeshes(const DetailLevels& skinned, const Rig& rig, const ClipTime& at)
        : levels(morphed_levels(skinned, rig.unskinned(at))) {}

    DetailLevels levels;
};

}  // namespace

const DetailLevels& detail_levels(const Asset& asset) {
    return asset.user_data().get<AssetMeshes>(asset).at_rest;
}

const DetailLevels& skinned_levels(const Asset& asset, const Figure* figure) {
    assert(asset.rig());
    const Rig& rig = *asset.rig();
    const auto& meshes = asset.user_data().get<AssetMeshes>(asset);
    const DetailLevels& skinned = meshes.skinned.get([&] { return with_skin_weights(meshes.at_rest, rig); });
    if (!figure || !rig.morphs_in(figure->at.clip)) return skinned;
    return figure->user_data.get<MorphedMeshes>(skinned, rig, figure->at).levels;
}

void prepare_for_display(const Asset& asset) {
    parallel_each(2, [&](std::size_t task) {
        if (task == 0) {
            detail_levels(asset);
        } else {
            std::ignore = asset.surface();
            std::ignore = asset.report();
        }
    });
}

void prepare_for_display(const Scene& scene) {
    const std::vector<AssetPtr> assets = scene.assets();
    parallel_each(assets.size(), [&](std::size_t i) { prepare_for_display(*assets[i]); });
    if (!scene.notes.hud) return;
    for (const Effect& effect : scene.notes.hud->effects) {
        for (const EffectLayer& layer : effect.layers) {
            if (layer.asset) detail_levels(*layer.asset);
        }
    }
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
        blend.linear += bone.linear * (vertex.weights[i] / 65'535.0);
        blend.offset += bone.offset * (vertex.weights[i] / 65'535.0);
    }
    return blend;
}

}  // namespace hitlab
