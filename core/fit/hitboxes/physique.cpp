#include "core/fit/hitboxes/physique.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

std::vector<int> bones_of_anchors(const Rig& rig) {
    std::vector<int> bones;
    for (const Skin::Bone& anchor : rig.anchors()) {
        const bool is_own = std::ranges::binary_search(rig.bones(), anchor.node) || rig.bone_above(anchor.node) < 0;
        bones.push_back(is_own ? anchor.node : rig.bone_above(anchor.node));
    }
    return bones;
}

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

std::vector<std::string> attachments_of(const Rig& rig) {
    std::vector<std::string> names;
    for (const Rig::Piece& piece : rig.pieces()) {
        if (!piece.is_skinned) names.push_back(rig.name(piece.node));
    }
    return names;
}

Result<Physique> Physique::of(const RigPtr& rig, const SkinSelection& choice) {
    if (!rig || !rig->has_skin())
        return fail(
            "it has no skin, so there are no bones to put hitboxes on; export it with its armature, or give it "
            "a collider with fit");
    HITLAB_CHECK(check_attachments(*rig, choice.attachments));
    HITLAB_TRY(skipped, nodes_below(*rig, choice.skipped_bones));
    HITLAB_TRY(clips, clips_without(*rig, choice.skipped_clips));
    const std::vector<int> bones = bones_of_anchors(*rig);

    const auto is_mostly_skipped = [&](const Triangle& triangle) {
        double share = 0;
        for (const std::uint32_t vertex : triangle) {
            for (const Rig::Weight& weight : rig->weights(vertex))
                share += skipped[bones[weight.anchor]] ? weight.share : 0;
        }
        return share > 1.5;
    };
    std::vector<Triangle> triangles;
    for (const Rig::Piece& piece : rig->pieces()) {
        if (!piece.is_skinned && std::ranges::count(choice.attachments, rig->name(piece.node)) == 0) continue;
        std::ranges::remove_copy_if(std::span(rig->triangles()).subspan(piece.first_triangle, piece.triangles),
                                    std::back_inserter(triangles), is_mostly_skipped);
    }
    if (triangles.empty()) return fail("with those bones left out, nothing of its skin is left");
    Physique physique(rig, rig->pattern_of(std::move(triangles)));
    if (!(physique.pattern_.mesh().area() > 1e-9 * square(physique.bounds().diagonal())))
        return fail("its skin has no area: all of its triangles are lines or points");
    physique.clips_ = std::move(clips);
    physique.anchor_bones_ = std::make_shared<std::vector<int>>(bones);
    physique.skipped_ = std::make_shared<std::vector<bool>>(std::move(skipped));
    return physique;
}

ColliderPtr Physique::surface(std::vector<Vec3> vertices) const {
    return make_collider({pattern_.deformed(std::move(vertices))});
}

}  // namespace hitlab
