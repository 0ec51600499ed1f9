#include "core/view/paint/skeleton.hpp"

#include <cassert>

namespace hitlab {

void draw_skeleton(Sketch& sketch, const Rig& rig, const ClipTime& at, const Affine& to_world) {
    assert(at.clip < std::ssize(rig.tree().clips));
    const AssetTree& tree = rig.tree();
    const std::vector<Affine> places =
        at.clip < 0 ? rig.rest() : world_transforms(tree, TreePose::in_clip(tree, tree.clips[at.clip], at.seconds));
    // These record whether each bone has skin weights, and whether one of its ancestors has.
    std::vector<bool> moves_mesh(places.size()), is_carried(places.size()), is_drawn(places.size());
    for (const Skin::Bone& anchor : rig.anchors()) moves_mesh[anchor.node] = true;
    for (const int bone : rig.bones()) {
        const int above = rig.bone_above(bone);
        is_carried[bone] = above >= 0 && (moves_mesh[above] || is_carried[above]);
    }
    std::vector<Vec3> joints;
    for (auto bone = rig.bones().rbegin(); bone != rig.bones().rend(); ++bone) {
        if (!moves_mesh[*bone] && !is_drawn[*bone]) continue;
        joints.push_back(to_world(places[*bone].offset));
        if (!is_carried[*bone]) continue;
        is_drawn[rig.bone_above(*bone)] = true;
        const Vec3 parent = to_world(places[rig.bone_above(*bone)].offset);
        sketch.line(parent, joints.back(), {faded(palette::ink, 0.55), 4, Occlusion::on_top});
        sketch.line(parent, joints.back(), {faded(white, 0.9), 1.6, Occlusion::on_top});
    }
    for (const Vec3& joint : joints) {
        sketch.dot(joint, {faded(palette::ink, 0.8), 7.5, Occlusion::on_top});
        sketch.dot(joint, {white, 4.5, Occlusion::on_top});
    }
    sketch.flush("Skeleton");
}

}  // namespace hitlab
