#include "app/tools/robot/joint_drag.hpp"

namespace hitlab {

std::optional<JointDrag::Grip> JointDrag::grip_under_pointer(const Context& context, const Robots& robots) {
    const std::optional<Hit> hit = context.pointer.over ? context.surface_under_pointer() : std::nullopt;
    const Robot& robot = *robots.robot();
    int link = robot.link_count() - 1;
    while (hit && link >= 0 && robots.object_of(link) != hit->object) --link;
    const auto moves = [&](int joint) {
        const std::optional<Mimic>& mimic = robot.links[joint].mimic;
        return mimic ? robot.is_driven(mimic->leader) && mimic->multiplier != 0 : robot.is_driven(joint);
    };
    while (hit && link >= 0 && !moves(link)) link = robot.parent_of(link);
    if (!hit || link < 0 || robots.object_of(link) == no_object) return std::nullopt;
    return Grip{link, robots.place_of(link).inverse()(hit->point)};
}

bool JointDrag::update(Context& context, Robots& robots) {
    const Pointer& pointer = context.pointer;
    const bool has_grip =
        grip_ && grip_->joint < robots.robot()->link_count() && robots.object_of(grip_->joint) != no_object;
    is_held_ = is_held_ && pointer.down && has_grip;
    if (!is_held_) {
        grip_ = pointer.down && !pointer.pressed ? std::nullopt : grip_under_pointer(context, robots);
        is_held_ = grip_ && pointer.pressed;
    } else if (pointer.pixel != last_pixel_) {
        follow_pointer(context, robots);
    }
    last_pixel_ = pointer.pixel;
    return is_held_;
}

// Uses damped Gauss-Newton steps to bring the gripped point as near to the mouse, on screen, as its joint allows.
void JointDrag::follow_pointer(const Context& context, Robots& robots) const {
    constexpr int steps = 12;
    constexpr double max_rotation_step = 0.2;
    const Robot& robot = *robots.robot();
    const Joint& joint = robot.tree.joints[grip_->joint];
    const Mimic mimic = robot.links[grip_->joint].mimic.value_or(Mimic{grip_->joint});
    const Vec2 range = robot.range_of(mimic.leader);
    const double max_step = joint.slides ? infinity : max_rotation_step;
    const Affine place = robots.place_of(grip_->joint);
    const auto pixel_after = [&](double move) {
        const Vec3 moved = joint.slides ? grip_->point + joint.axis * move : angleAxis(move, joint.axis) * grip_->point;
        return context.view.pixel(place(moved));
    };

    constexpr double delta = 1e-5;
    double move = 0;
    for (int step = 0; step < steps; ++step) {
        const std::optional<Vec2> here = pixel_after(move), there = pixel_after(move + delta);
        if (!here || !there || *here == *there) break;
        const Vec2 speed = (*there - *here) / delta;
        // Halve the step, because a full one oscillates when the mouse is out of the point's reach.
        move += std::clamp(dot(context.pointer.pixel - *here, speed) / dot(speed, speed), -max_step, max_step) / 2;
    }
    JointValues values = robots.values();
    double& value = values[mimic.leader];
    value += move / mimic.multiplier;
    if (robot.links[mimic.leader].joint == JointType::continuous) value = std::remainder(value, range.y - range.x);
    robots.set_values(std::move(values));
}

void JointDrag::draw(const Robots& robots, Sketch& sketch) const {
    if (!grip_ || grip_->joint >= robots.robot()->link_count() || robots.object_of(grip_->joint) == no_object) return;
    const Robot& robot = *robots.robot();
    const Joint& joint = robot.tree.joints[grip_->joint];
    const Affine place = robots.place_of(grip_->joint);
    const Vec3 point = place(grip_->point);
    const Vec3 axis = normalize(place.linear * joint.axis);
    const Pen pen{faded(palette::selection, is_held_ ? 1 : 0.6), 2, Occlusion::dimmed};
    if (joint.slides) {
        for (const double side : {-1, 1})
            sketch.arrow(point, point + axis * (side * 45 * sketch.view().point_size_at(point)), pen);
    } else {
        const Vec3 center = place.offset + axis * dot(point - place.offset, axis);
        sketch.circle(center, axis, distance(center, point), pen);
        sketch.dashes(center, point, pen);
    }
    sketch.marker(point, palette::selection, 8);
}

}  // namespace hitlab
