#include "core/fit/hitboxes/by_hand.hpp"

#include <cassert>

namespace hitlab {
namespace {

Affine motion_of_bone(const Rig& rig, const ClipTime& at, const std::string& bone) {
    const Affine motion = rig.motions_of(std::array{rig.find_bone(bone).value_or(-1)}).pose(at)[0];
    // A bone that the clip has scaled to zero has no inverse.
    return std::isnormal(determinant(motion.linear)) ? motion : Affine{};
}

}  // namespace

Part hitbox_at(const Rig& rig, const ClipTime& at, const Shape& posed) {
    const std::vector<Vec3> vertices = rig.vertices(at);
    const Vec3 center = frame_of(posed).center;
    const auto nearest =
        std::ranges::min_element(vertices, {}, [&](const Vec3& vertex) { return distance(vertex, center); });
    int bone = rig.anchors()[rig.weights(static_cast<std::uint32_t>(nearest - vertices.begin()))[0].anchor].node;
    if (!std::ranges::binary_search(rig.bones(), bone) && rig.bone_above(bone) >= 0) bone = rig.bone_above(bone);
    return on_other_bone(rig, at, {posed}, rig.name(bone));
}

Part on_other_bone(const Rig& rig, const ClipTime& at, Part part, const std::string& bone) {
    part.shape = carried(part.shape, motion_of_bone(rig, at, bone).inverse() * motion_of_bone(rig, at, part.bone));
    if (part.name == part.bone) part.name = bone;
    part.bone = bone;
    return part;
}

Part mirrored_hitbox(const Rig& rig, const Part& part, int axis) {
    assert(axis >= 0 && axis < 3);
    Aabb joints;
    for (const int bone : rig.bones()) joints.grow(rig.rest()[bone].offset);
    Part image = mirror_image(part, axis, joints.empty() ? Vec3(0) : joints.center());
    const Result<int> own = rig.find_bone(part.bone);
    if (!own || joints.empty()) return image;

    Vec3 wanted = rig.rest()[*own].offset;
    wanted[axis] = 2 * joints.center()[axis] - wanted[axis];
    // Among bones at the same position, the one with the opposite name is preferred, and then the part's own.
    const std::string opposite = mirror_image({part.shape, part.bone}, axis, Vec3(0)).name;
    const auto unlikeness = [&](int bone) {
        const double slack = rig.name(bone) == opposite ? 0.5 : bone == *own ? 1e-3 : 0;
        return distance(rig.rest()[bone].offset, wanted) - slack * joints.diagonal();
    };
    image.bone = rig.name(std::ranges::min(rig.bones(), {}, unlikeness));
    if (part.name.starts_with(part.bone)) image.name = image.bone + part.name.substr(part.bone.size());
    return image;
}

}  // namespace hitlab
