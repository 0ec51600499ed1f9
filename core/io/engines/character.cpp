#include "core/asset/rig.hpp"
#include "core/io/engines/export_scene.hpp"

namespace hitlab {

Transform ExportCharacter::place(const Part& part) const {
    const Affine holder =
        part.bone.empty() ? rig->tree().asked.affine() : rig->rest()[rig->find_bone(part.bone).value()];
    Transform local = Transform::from((frame * holder).inverse() * exporters::pose_of(part.shape).affine());
    // What is left of a bone's scale of 0.9999999 would have an engine warn of a stretched shape.
    const Vec3 size = absolute(local.scale);
    if (max_component(size) < 1.0001 * min_component(size))
        local.scale = sign(local.scale) * (std::abs(size.x - 1) < 1e-4 ? 1 : size.x);
    return local;
}

}  // namespace hitlab
