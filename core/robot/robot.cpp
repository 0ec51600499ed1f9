#include "core/robot/robot.hpp"

namespace hitlab {

int Robot::body_of(int link) const {
    while (link > 0 && links[link].joint == JointType::fixed) link = parent_of(link);
    return link;
}

bool Robot::is_extremity(int link) const {
    const int body = body_of(link);
    for (int other = body + 1; other < link_count(); ++other) {
        if (links[other].joint != JointType::fixed && body_of(parent_of(other)) == body) return false;
    }
    return true;
}

bool Robot::is_driven(int link) const {
    return links[link].has_value() && !links[link].mimic && tree.joints[link].lower < tree.joints[link].upper;
}

Vec2 Robot::range_of(int link) const {
    assert(link >= 0 && link < link_count());
    // Some files mean "no limit" by a huge number. These values are radians or metres.
    constexpr double unlimited = 1000, long_slide = 10;
    const Joint& joint = tree.joints[link];
    if (joint.upper - joint.lower < unlimited) return {joint.lower, joint.upper};
    const double rest = std::clamp(joint.reference, joint.lower, joint.upper);
    const double reach = joint.slides ? long_slide : pi;
    return {std::max(joint.lower, rest - reach), std::min(joint.upper, rest + reach)};
}

JointValues Robot::rest_values() const {
    JointValues values;
    values.reserve(links.size());
    for (const Joint& joint : tree.joints) values.push_back(std::clamp(joint.reference, joint.lower, joint.upper));
    return values;
}

double Robot::value_of(int link, const JointValues& values) const {
    const std::optional<Mimic>& mimic = links[link].mimic;
    if (!mimic) return values[link];
    const Joint& leader = tree.joints[mimic->leader];
    return mimic->multiplier * std::clamp(values[mimic->leader], leader.lower, leader.upper) + mimic->offset;
}

Affine Robot::local_place(int link, const JointValues& values) const {
    const Transform& origin = tree.nodes[link].place.transform;
    return Affine{mat3_cast(origin.rotation), origin.position} * tree.joints[link].motion(value_of(link, values));
}

std::vector<Affine> Robot::places(const JointValues& values) const {
    assert(values.size() == links.size());
    std::vector<Affine> world(links.size());
    for (int link = 0; link < link_count(); ++link)
        world[link] = (link == 0 ? tree.conversion() : world[parent_of(link)]) * local_place(link, values);
    return world;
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

bool is_resized_from(const Shape& before, const Shape& after) {
    constexpr double little = 0.2;
    const Aabb a = bounds(before), b = bounds(after);
    return type_of(before) == type_of(after) &&
           std::max(distance(a.min, b.min), distance(a.max, b.max)) <= little * a.diagonal();
}

void set_mimic(Robot& robot, int link, const Mimic& mimic) {
    robot.links[link].mimic = mimic;
    const Joint& leader = robot.tree.joints[mimic.leader];
    Joint& joint = robot.tree.joints[link];
    const auto following = [&](double value) {
        return mimic.offset + (mimic.multiplier == 0 ? 0 : mimic.multiplier * value);
    };
    for (const double end : {leader.lower, leader.upper, leader.reference}) {
        joint.lower = std::min(joint.lower, following(end));
        joint.upper = std::max(joint.upper, following(end));
    }
    // The offset holds in the tree's rest pose too.
    Transform& origin = robot.tree.nodes[link].place.transform;
    const double at_rest = following(leader.reference);
    if (at_rest != joint.reference) origin = Transform::from(origin.affine() * joint.motion(at_rest));
    joint.reference = at_rest;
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
