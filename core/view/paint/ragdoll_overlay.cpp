#include "core/view/paint/ragdoll_overlay.hpp"

#include "core/dynamics/joint.hpp"

namespace hitlab {

void draw_joint_limits(Sketch& sketch, const BodyJoint& joint, double size) {
    constexpr int segments = 24;
    const Color color = joint.is_hinge ? palette::warning : white;
    const Pen pen{color, 1.5, Occlusion::on_top};
    std::vector<Vec3> rim;
    for (int i = 0; i <= segments; ++i) {
        const double share = 1.0 * i / segments;
        const double angle = joint.is_hinge ? std::lerp(joint.lower, joint.upper, share) : joint.swing;
        const double around = joint.is_hinge ? 0 : 2 * pi * share;
        const Vec3 direction(std::cos(angle), std::sin(angle) * std::cos(around), std::sin(angle) * std::sin(around));
        rim.push_back(joint.pivot + joint.parent_axes * direction * size);
    }
    for (int i = 0; i < segments; ++i)
        sketch.polygon(std::array{joint.pivot, rim[i], rim[i + 1]}, faded(color, joint.is_hinge ? 0.3 : 0.12),
                       Occlusion::on_top);
    sketch.path(rim, pen);
    sketch.line(joint.pivot, joint.pivot + joint.child_axes[0] * (1.2 * size), {color, 2.5, Occlusion::on_top});
    sketch.dot(joint.pivot, {color, 6, Occlusion::on_top});
}

}  // namespace hitlab
