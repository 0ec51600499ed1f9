#include "core/asset/bone_rests.hpp"

namespace hitlab {
namespace {

std::optional<BoneRest> rest_in(const Rig& rig, const Part& part) {
    const int node = part.bone.empty() ? -1 : rig.find_bone(part.bone).value_or(-1);
    if (node < 0) return std::nullopt;
    const Transform place = Transform::from(rig.rest()[node]);
    return BoneRest{place.position, place.rotation, rig.skin_center(node)};
}

struct MovedBone {
    std::size_t part;
    BoneRest before, after;
};

/// Formats differ in the scale that they give to bones, so a change of size is read from the skin.
double size_change(std::span<const MovedBone> bones) {
    // Less than this comes from the pose, or from an edit of the mesh.
    constexpr double least_change = 0.02;
    std::vector<double> ratios;
    for (const auto& [part, before, after] : bones) {
        const double ratio =
            distance(after.skin_center, after.position) / distance(before.skin_center, before.position);
        if (std::isnormal(ratio)) ratios.push_back(ratio);
    }
    if (ratios.empty()) return 1;
    std::ranges::sort(ratios);
    const double ratio = ratios[ratios.size() / 2];
    return std::abs(ratio - 1) < least_change ? 1 : ratio;
}

}  // namespace

ColliderPtr with_bone_rests(const ColliderPtr& collider, const Rig* rig) {
    if (!collider || !rig || !collider->has_bones()) return collider;
    std::vector<Part> parts = collider->parts();
    for (Part& part : parts) {
        if (const std::optional<BoneRest> rest = rest_in(*rig, part); rest || part.bone.empty()) part.bone_rest = rest;
    }
    const bool is_same = std::ranges::equal(parts, collider->parts(), {}, &Part::bone_rest, &Part::bone_rest);
    return is_same ? collider : make_named_collider(std::move(parts));
}

ColliderPtr moved_with_bones(const ColliderPtr& collider, const Rig* rig) {
    if (!collider || !rig || !collider->has_bones()) return collider;
    std::vector<Part> parts = collider->parts();
    std::vector<MovedBone> bones;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::optional<BoneRest> before = parts[i].bone_rest, after = rest_in(*rig, parts[i]);
        if (before && after) bones.push_back({i, *before, *after});
    }
    // Another exporter may give a bone other axes. If neither its joint nor its skin has moved, it has not turned.
    const double slack = 1e-3 * collider->bounds().diagonal();
    const auto keeps_joint = [&](const MovedBone& bone) {
        return distance(bone.before.position, bone.after.position) <= slack;
    };
    const auto stays = [&](const MovedBone& bone) {
        return keeps_joint(bone) && (distance(bone.before.skin_center, bone.after.skin_center) <= slack ||
                                     std::abs(dot(bone.before.rotation, bone.after.rotation)) > 1 - 1e-9);
    };
    if (std::ranges::all_of(bones, stays)) return collider;

    const double scale = std::ranges::all_of(bones, keeps_joint) ? 1 : size_change(bones);
    for (const auto& [part, before, after] : bones) {
        const Mat3 turn = mat3_cast(after.rotation * conjugate(before.rotation)) * scale;
        parts[part].shape = carried(parts[part].shape, {turn, after.position - turn * before.position});
        parts[part].bone_rest = after;
    }
    return make_named_collider(std::move(parts));
}

}  // namespace hitlab
