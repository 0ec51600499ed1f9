#include "core/dynamics/joint.hpp"

namespace hitlab {

double BodyJoint::hinge_angle() const {
    return std::atan2(dot(child_axes[0], parent_axes[1]), dot(child_axes[0], parent_axes[0]));
}

double BodyJoint::swing_angle() const {
    return std::acos(std::clamp(dot(child_axes[0], parent_axes[0]), -1.0, 1.0));
}

double BodyJoint::twist_angle() const {
    const Quat turn = quat_cast(transpose(parent_axes) * child_axes);
    return std::remainder(2 * std::atan2(turn.x, turn.w), 2 * pi);
}

BodyJoint BodyJoint::moved(const Affine& parent, const Affine& child) const {
    BodyJoint joint = *this;
    joint.pivot = child(pivot);
    joint.parent_axes = mat3_cast(Transform::from(parent).rotation) * parent_axes;
    joint.child_axes = mat3_cast(Transform::from(child).rotation) * child_axes;
    return joint;
}

BodyJoint BodyJoint::relaxed() const {
    BodyJoint joint = *this;
    if (is_hinge) {
        const double angle = hinge_angle();
        joint.child_axes = parent_axes * mat3_cast(angleAxis(angle, Vec3(0, 0, 1)));
        joint.lower = std::min(lower, angle);
        joint.upper = std::max(upper, angle);
    } else {
        joint.swing = std::max(swing, swing_angle());
        joint.twist = std::max(twist, std::abs(twist_angle()));
    }
    return joint;
}

}  // namespace hitlab
