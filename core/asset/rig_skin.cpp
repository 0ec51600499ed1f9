// Skins a rig's baked mesh. The vertices equal those of bake(), which is many times slower.

#include <cassert>

#include "core/asset/rig.hpp"
#include "core/base/random.hpp"

namespace hitlab {

std::span<const Skin::Bone> Rig::bind() {
    // Indexed by skin and bone, so that the meshes of one skin share their anchors.
    std::vector<std::vector<int>> anchors_of_skins;
    for (const Skin& skin : tree_->skins) anchors_of_skins.emplace_back(skin.bones.size(), -1);
    std::uint32_t triangles = 0;
    for (int node = 0; node < std::ssize(tree_->nodes); ++node) {
        const AssetNode& shown = tree_->nodes[node];
        if (!shown.is_drawn()) continue;
        const AssetMesh& mesh = tree_->meshes[shown.mesh];
        pieces_.push_back({node, static_cast<std::uint32_t>(first_weights_.size() - 1), triangles,
                           static_cast<std::uint32_t>(mesh.model.mesh.triangles.size()),
                           shown.skin >= 0 && !mesh.influences.empty()});
        triangles += pieces_.back().triangles;
        add_weights(node, anchors_of_skins);
    }
    assert(triangles == triangles_.size());
    unskinned_ = morphed(TreePose::at_rest(*tree_));

    anchor_bounds_.resize(anchors_.size());
    for (const Piece& piece : pieces_) {
        const AssetMesh& mesh = tree_->meshes[tree_->nodes[piece.node].mesh];
        for (std::uint32_t i = 0; i < mesh.model.mesh.vertices.size(); ++i) {
            Aabb reach{mesh.model.mesh.vertices[i], mesh.model.mesh.vertices[i]};
            for (const MorphTarget& morph : mesh.morphs) {
                reach.min += min(Vec3(morph.offsets[i]), Vec3(0));
                reach.max += max(Vec3(morph.offsets[i]), Vec3(0));
            }
            reach.grow(unskinned_[piece.first_vertex + i]);
            for (const Weight& weight : weights(piece.first_vertex + i)) anchor_bounds_[weight.anchor].grow(reach);
        }
    }
    return anchors_;
}

void Rig::add_weights(int node, std::vector<std::vector<int>>& anchors_of_skins) {
    const AssetNode& shown = tree_->nodes[node];
    const AssetMesh& mesh = tree_->meshes[shown.mesh];
    const auto anchor_in = [&](int& slot, const Skin::Bone& anchor) {
        if (slot < 0) {
            slot = static_cast<int>(anchors_.size());
            anchors_.push_back(anchor);
        }
        return static_cast<std::uint32_t>(slot);
    };
    std::vector<Influence> influences = shown.skin < 0 ? std::vector<Influence>() : mesh.influences;
    std::erase_if(influences, [](const Influence& influence) { return influence.weight == 0; });
    std::ranges::sort(influences, {},
                      [](const Influence& each) { return std::tuple(each.vertex, -each.weight, each.bone); });

    int own_anchor = -1;
    auto next = influences.begin();
    for (std::uint32_t vertex = 0; vertex < mesh.model.mesh.vertices.size(); ++vertex) {
        const auto first = next;
        double total = 0;
        for (; next != influences.end() && next->vertex == vertex; ++next) total += next->weight;
        if (total > 0) {
            for (const Influence& each : std::span(first, next)) {
                const Skin::Bone& bone = tree_->skins[shown.skin].bones[each.bone];
                weights_.push_back({anchor_in(anchors_of_skins[shown.skin][each.bone], bone), each.weight / total});
            }
        } else {
            weights_.push_back({anchor_in(own_anchor, {node}), 1});
        }
        first_weights_.push_back(static_cast<std::uint32_t>(weights_.size()));
    }
}

const Rig::Piece& Rig::piece_of(std::uint32_t triangle) const {
    assert(triangle < triangles_.size());
    return *std::prev(std::ranges::upper_bound(pieces_, triangle, {}, &Piece::first_triangle));
}

std::vector<Vec3> Rig::morphed(const TreePose& pose) const {
    std::vector<Vec3> positions;
    for (const Piece& piece : pieces_) {
        const AssetMesh& mesh = tree_->meshes[tree_->nodes[piece.node].mesh];
        positions.insert(positions.end(), mesh.model.mesh.vertices.begin(), mesh.model.mesh.vertices.end());
        const std::vector<double>& amounts = pose.morph_weights[piece.node];
        for (std::size_t morph = 0; morph < std::min(amounts.size(), mesh.morphs.size()); ++morph) {
            if (amounts[morph] == 0) continue;
            for (std::size_t i = 0; i < mesh.morphs[morph].offsets.size(); ++i)
                positions[piece.first_vertex + i] += Vec3(mesh.morphs[morph].offsets[i]) * amounts[morph];
        }
    }
    return positions;
}

bool Rig::morphs_in(int clip) const {
    assert(clip < std::ssize(tree_->clips));
    return clip >= 0 &&
           std::ranges::count(tree_->clips[clip].channels, Channel::Property::morph_weights, &Channel::property) > 0;
}

std::vector<Vec3> Rig::unskinned(const ClipTime& at) const {
    return morphs_in(at.clip) ? morphed(TreePose::in_clip(*tree_, tree_->clips[at.clip], at.seconds)) : unskinned_;
}

std::vector<Vec3> Rig::blended(std::span<const Vec3> unskinned, std::span<const Affine> places) const {
    assert(places.size() == anchors_.size());
    std::vector<Vec3> result(unskinned.size(), Vec3(0));
    for (std::uint32_t vertex = 0; vertex < result.size(); ++vertex) {
        for (const auto& [anchor, share] : weights(vertex)) result[vertex] += places[anchor](unskinned[vertex]) * share;
    }
    return result;
}

std::vector<Vec3> Rig::vertices(const ClipTime& at) const {
    return vertices(skin_.pose(at), at);
}

std::vector<Vec3> Rig::vertices(std::span<const Affine> anchor_places, const ClipTime& morphs) const {
    return morphs_in(morphs.clip) ? blended(unskinned(morphs), anchor_places) : blended(unskinned_, anchor_places);
}

Aabb Rig::bounds(std::span<const Affine> anchor_places) const {
    assert(anchor_places.size() == anchors_.size());
    Aabb all;
    for (std::size_t i = 0; i < anchors_.size(); ++i) all.grow(anchor_bounds_[i].transformed(anchor_places[i]));
    return all;
}

MeshShape Rig::pattern_of(std::vector<Triangle> triangles) const {
    constexpr double jitter = 1e-6;
    Random random(1);
    std::vector<Affine> places = skin_.pose({});
    const double size = bounds(places).diagonal();
    for (Affine& place : places) place.offset += random.direction() * (jitter * size);
    TreePose pose = TreePose::at_rest(*tree_);
    for (const Piece& piece : pieces_) {
        std::vector<double>& amounts = pose.morph_weights[piece.node];
        amounts.resize(tree_->meshes[tree_->nodes[piece.node].mesh].morphs.size());
        for (double& amount : amounts) amount += jitter * random.uniform();
    }
    return MeshShape(Mesh{blended(morphed(pose), places), std::move(triangles)});
}

}  // namespace hitlab
