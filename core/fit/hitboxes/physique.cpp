#include "core/fit/hitboxes/physique.hpp"

#include "core/base/text.hpp"
#include "core/fit/hitboxes/anatomy.hpp"

namespace hitlab {
namespace {

bool is_named_as_gear(const Rig& rig, int node) {
    return has_word_among(rig.tree().nodes[node].name,
                          {"weapon", "sword", "shield", "axe", "bow", "crossbow", "staff", "spear", "dagger", "knife",
                           "gun", "rifle", "pistol", "prop", "socket", "slot", "handslot"});
}

/// A weapon is often skinned too, but then all to one bone.
bool is_attachment(const Rig& rig, const Rig::Piece& piece) {
    if (!piece.is_skinned) return true;
    if (piece.triangles == 0 || rig.pieces().size() == 1) return false;
    const auto own = std::span(rig.triangles()).subspan(piece.first_triangle, piece.triangles);
    const std::uint32_t anchor = rig.weights(own[0][0])[0].anchor;
    return (is_named_as_gear(rig, piece.node) || is_named_as_gear(rig, rig.anchors()[anchor].node)) &&
           std::ranges::all_of(own,
                               [&](const Triangle& triangle) { return rig.weights(triangle[0])[0].anchor == anchor; });
}

/// Tells the rigid meshes that make up a body from those that it carries.
class MeshSorter {
public:
    explicit MeshSorter(const Rig& rig)
        : rig_(rig), nodes_(rig.tree().nodes), moves_rigid_mesh_(nodes_.size()), has_bone_below_(nodes_.size()) {
        std::vector<Triangle> skinned;
        for (const Rig::Piece& piece : rig.pieces()) {
            const auto own = std::span(rig.triangles()).subspan(piece.first_triangle, piece.triangles);
            if (piece.is_skinned) skinned.insert(skinned.end(), own.begin(), own.end());
            if (!piece.is_skinned) moves_rigid_mesh_[rig.bone_of(piece.node)] = true;
        }
        for (const Rig::SkinShare& share : rig.skin_shares(rig.vertices(rig.anchors_at(rig.rest()), {}), skinned)) {
            skin_.push_back(share.area);
            all_skin_ += share.area;
        }
        skin_below_ = skin_;
        for (auto node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
            if (nodes_[node].parent < 0) continue;
            skin_below_[nodes_[node].parent] += skin_below_[node];
            if (has_bone_below_[node] || is_bone(node)) has_bone_below_[nodes_[node].parent] = true;
        }
    }

    [[nodiscard]] bool is_carried(int node) const {
        const int bone = rig_.bone_of(node);
        if (!is_bone(bone)) return !is_still_part(node);
        if (is_named_as_gear(rig_, node) || is_named_as_gear(rig_, bone)) return !has_bone_below_[node];
        int skinned = bone;
        while (skinned >= 0 && skin_[skinned] == 0) skinned = rig_.bone_above(skinned);
        if (skinned < 0) return false;
        // Skin gives this bone its shape, unless the body is rigid up to here, as at a wrist with a skinned hand.
        if (const int above = rig_.bone_above(bone); skinned == bone)
            return above < 0 || skin_[above] > 0 || !moves_rigid_mesh_[above];
        constexpr double largest_hand = 0.06;
        return skin_below_[skinned] < largest_hand * all_skin_ &&
               !has_word_among(nodes_[bone].name, {"head", "hand", "foot", "arm", "forearm", "leg", "shin"});
    }

private:
    [[nodiscard]] bool is_bone(int node) const { return std::ranges::binary_search(rig_.bones(), node); }

    /// No clip moves the mesh. It belongs to a rigid figure if limbs hang from it, or from the same node as it does.
    [[nodiscard]] bool is_still_part(int node) const {
        const int parent = nodes_[node].parent;
        if (has_bone_below_[node]) return true;
        return all_skin_ == 0 && !is_named_as_gear(rig_, node) && (parent < 0 || has_bone_below_[parent]) &&
               !has_word_among(nodes_[node].name, {"floor", "ground", "plane"});
    }

    const Rig& rig_;
    const std::vector<AssetNode>& nodes_;
    // These are indexed by node.
    std::vector<bool> moves_rigid_mesh_, has_bone_below_;
    std::vector<double> skin_, skin_below_;
    double all_skin_ = 0;
};

/// Returns for each node whether it is a named bone or a descendant of one.
Result<std::vector<bool>> nodes_below(const Rig& rig, std::span<const std::string> names) {
    const std::vector<AssetNode>& nodes = rig.tree().nodes;
    std::vector<bool> is_below(nodes.size());
    for (const std::string& name : names) {
        HITLAB_TRY(bone, rig.find_bone(name));
        is_below[bone] = true;
    }
    for (std::size_t i = 0; i < nodes.size(); ++i)
        is_below[i] = is_below[i] || (nodes[i].parent >= 0 && is_below[nodes[i].parent]);
    return is_below;
}

Result<std::vector<int>> clips_without(const Rig& rig, std::span<const std::string> names) {
    std::vector<int> clips;
    for (int clip = 0; clip < std::ssize(rig.clip_names()); ++clip) clips.push_back(clip);
    for (const std::string& name : names) {
        HITLAB_TRY(clip, rig.find_clip(name));
        std::erase(clips, clip);
    }
    return clips;
}

Result<> check_attachments(const Rig& rig, std::span<const std::string> names) {
    const std::vector<std::string> known = attachments_of(rig);
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) > 0) continue;
        if (known.empty()) return fail("it has no attachments, and so none called \"{}\"", excerpt(name));
        return fail("it has no attachment \"{}\"; it has {}", excerpt(name), join(known, ", "));
    }
    return {};
}

}  // namespace

std::string lack_of_bones(const std::vector<std::string>& meshes) {
    return fmt::format(
        "it has no skin, and no clip moves {}, so there are no bones to put hitboxes on; export it with its armature "
        "or its clips, add clips from another file, or give it a collider with fit",
        meshes.size() < 2 ? "it" : "any of " + listed_briefly(meshes));
}

std::vector<std::string> attachments_of(const Rig& rig) {
    std::vector<std::string> names;
    for (const Rig::Piece& piece : rig.pieces()) {
        if (is_attachment(rig, piece)) names.push_back(rig.name(piece.node));
    }
    return names;
}

std::vector<std::string> carried_by(const Rig& rig) {
    if (attachments_of(rig).empty()) return {};
    const MeshSorter sorter(rig);
    std::vector<std::string> names;
    for (const Rig::Piece& piece : rig.pieces()) {
        if (piece.is_skinned ? is_attachment(rig, piece) : sorter.is_carried(piece.node))
            names.push_back(rig.name(piece.node));
    }
    return names;
}

Result<Physique> Physique::of(const RigPtr& rig, const SkinSelection& choice) {
    if (!rig || rig->bones().empty())
        return fail("{}", lack_of_bones(rig ? attachments_of(*rig) : std::vector<std::string>()));
    HITLAB_CHECK(check_attachments(*rig, choice.attachments));
    HITLAB_CHECK(check_attachments(*rig, choice.skipped_meshes));
    HITLAB_TRY(skipped, nodes_below(*rig, choice.skipped_bones));
    HITLAB_TRY(clips, clips_without(*rig, choice.skipped_clips));
    std::vector<std::string> left_out = carried_by(*rig);
    for (const std::string& name : choice.attachments) std::erase(left_out, name);
    for (const std::string& name : choice.skipped_meshes) {
        if (std::ranges::count(left_out, name) == 0) left_out.push_back(name);
    }

    const auto is_mostly_skipped = [&](const Triangle& triangle) {
        double share = 0;
        for (const std::uint32_t vertex : triangle) {
            for (const Rig::Weight& weight : rig->weights(vertex))
                share += skipped[rig->anchors()[weight.anchor].node] ? weight.share : 0;
        }
        return share > 1.5;
    };
    std::vector<Triangle> triangles;
    for (const Rig::Piece& piece : rig->pieces()) {
        if (std::ranges::count(left_out, rig->name(piece.node)) > 0) continue;
        std::ranges::remove_copy_if(std::span(rig->triangles()).subspan(piece.first_triangle, piece.triangles),
                                    std::back_inserter(triangles), is_mostly_skipped);
    }
    if (triangles.empty()) return fail("with those bones left out, nothing of its skin is left");
    const auto anatomy = std::make_shared<Anatomy>(Anatomy::of(*rig, triangles, skipped));
    if (anatomy->bones.empty()) return fail("its skin has no area: all of its triangles are lines or points");
    Physique physique(rig, rig->pattern_of(std::move(triangles)));
    physique.clips_ = std::move(clips);
    physique.left_out_ = std::move(left_out);
    physique.anatomy_ = anatomy;
    return physique;
}

const Aabb& Physique::bounds() const {
    return anatomy_->bounds;
}

ColliderPtr Physique::surface(std::vector<Vec3> vertices) const {
    return make_collider({pattern_.deformed(std::move(vertices))});
}

}  // namespace hitlab
