#include "core/robot/robot.hpp"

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

std::optional<MassProperties> with_possible_inertia(const MassProperties& mass) {
    // The smallest moment that MuJoCo accepts, with a margin.
    constexpr double min_moment = 1e-14;
    // Where there is no inertia at all, the mass is spread over a centimetre or so.
    constexpr double spread = 1e-4;
    // A fixed inertia stays this far from the limit, since simulators around it and check it again.
    constexpr double margin = 1e-4;

    auto [turn, moments] = mass.principal();
    const auto excess = [](const Vec3& m) { return 2 * max_component(m) - (m.x + m.y + m.z); };
    if (mass.mass == 0 || (min_component(moments) >= min_moment && excess(moments) <= 0)) return std::nullopt;
    if (max_component(moments) < min_moment) moments = Vec3(std::max(mass.mass * spread, min_moment));
    moments = max(moments, Vec3(std::max(margin * max_component(moments), min_moment)));
    const int largest = largest_axis(moments);
    const double lack = std::max(excess(moments) + margin * moments[largest], 0.0);
    for (const int other : {(largest + 1) % 3, (largest + 2) % 3}) moments[other] += lack / 2;
    const Mat3 axes = mat3_cast(turn);
    return MassProperties{mass.mass, mass.center, axes * scaling(moments) * transpose(axes)};
}

}  // namespace hitlab
