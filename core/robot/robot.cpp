#include "core/robot/robot.hpp"

#include <cassert>

#include "core/asset/pose.hpp"

namespace hitlab {

bool Robot::is_driven(int link) const {
    return links[link].has_value() && !links[link].mimic && tree.joints[link].lower < tree.joints[link].upper;
}

Vec2 Robot::range_of(int link) const {
    assert(link >= 0 && link < link_count());
    // Some files mean "no limit" by a huge number. These values are radians or metres.
    constexpr double unlimited = 1000, long_slide = 10;
    const Joint& joint = tree.joints[link];
    if (joint.upper - joint.lower < unlimited) return {joint.lower, joint.upper};
    const double rest = std::clamp(0.0, joint.lower, joint.upper);
    const double reach = joint.slides ? long_slide : pi;
    return {std::max(joint.lower, rest - reach), std::min(joint.upper, rest + reach)};
}

JointValues Robot::rest_values() const {
    JointValues values;
    for (const Joint& joint : tree.joints) values.push_back(std::clamp(0.0, joint.lower, joint.upper));
    return values;
}

std::vector<Affine> Robot::places(JointValues values) const {
    assert(values.size() == links.size());
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::optional<Mimic>& mimic = links[i].mimic;
        if (!mimic) continue;
        const Joint& leader = tree.joints[mimic->leader];
        values[i] = mimic->multiplier * std::clamp(values[mimic->leader], leader.lower, leader.upper) + mimic->offset;
    }
    return world_transforms(tree, TreePose::at_joints(tree, values));
}

double Robot::size() const {
    const std::vector<Affine> at_rest = places(rest_values());
    Aabb whole;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const ColliderPtr& shape = links[i].visual ? links[i].visual : links[i].collision;
        if (shape) whole.grow(shape->bounds().transformed(at_rest[i]));
    }
    return whole.diagonal() / tree.asked.scale;
}

LinkColliders Robot::own_colliders() const {
    LinkColliders colliders;
    for (const Link& link : links) colliders.push_back(link.collision);
    return colliders;
}

}  // namespace hitlab
