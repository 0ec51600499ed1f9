#include "app/tools/robot/robot_views.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Returns the length of the longest common prefix that ends in "_" or "/" and leaves no name empty or starting with a
/// digit.
std::size_t shared_prefix_length(const std::vector<std::string_view>& names) {
    std::size_t length = 0;
    for (std::size_t end = 0;
         names.size() > 1 && (end = names[0].find_first_of("_/", end)) != std::string_view::npos;) {
        const std::string_view prefix = names[0].substr(0, ++end);
        const auto has_it = [&](std::string_view name) {
            return name.starts_with(prefix) && name.size() > end &&
                   std::isdigit(static_cast<unsigned char>(name[end])) == 0;
        };
        if (std::ranges::all_of(names, has_it)) length = end;
    }
    return length;
}

void draw_link_table(Context& context, const Robots& robots, const RobotFit& grade, const ShortNames& names) {
    std::vector<int> rows;
    for (int link = 0; link < std::ssize(grade.links); ++link) {
        if (grade.links[link].collider || robots.robot()->links[link].visual) rows.push_back(link);
    }
    if (!ui::begin_table("links", {{"Link", 0}, {" Parts", 36}, {" Gap", 62}})) return;
    ui::visible_rows(rows.size(), [&](std::size_t row) {
        const int link = rows[row];
        const LinkFit& fit = grade.links[link];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (ui::selectable(names.link(link), context.document.is_selected(robots.object_of(link)),
                           ImGuiSelectableFlags_SpanAllColumns))
            context.document.select({robots.object_of(link)});
        const bool has_gap = fit.collider && robots.robot()->links[link].visual;
        if (has_gap)
            ui::tooltip(fmt::format("Its collider bulges by {}, and it sticks out of that by {}.",
                                    format_metres(fit.gap.bulge), format_metres(fit.gap.uncovered)));
        ui::cell_right(fit.collider ? std::to_string(fit.collider->parts().size()) : "none",
                       fit.collider                           ? palette::text
                       : robots.robot()->links[link].is_ghost ? palette::muted
                                                              : palette::warning);
        ui::cell_right(has_gap ? fmt::format("{:.1f} mm", 1000 * fit.gap.gap()) : "");
    });
    ImGui::EndTable();
}

void draw_pair_table(Robots& robots, const RobotFit& grade, const ShortNames& names) {
    constexpr std::array<const char*, pair_class_names.size()> meanings{
        "They are bolted together or share a joint, so they are ignored.",
        "They touch in nearly every pose, so they are ignored.",
        "The links touch in no pose that was found, so they are ignored.",
        "They meet only as the gripper closes, so they are ignored.",
        "Their meshes overlap in a pose that the robot starts from, and in many others, so they are ignored.",
        "They have to be tested. Click to see them touch."};
    std::vector<const PairFinding*> rows;
    for (const PairFinding& pair : grade.self_collision.pairs) rows.push_back(&pair);
    std::ranges::stable_sort(rows, {}, [](const PairFinding* pair) {
        return std::tuple(pair->is_ignored(), pair->verdict, -pair->false_contacts - pair->missed, -pair->touching);
    });
    if (!ui::begin_table("pairs", {{"Pair", 0}, {"Touches", 72}, {" In poses", 56}, {" Falsely", 50}, {" Missed", 50}}))
        return;
    ui::visible_rows(rows.size(), [&](std::size_t row) {
        const PairFinding& pair = *rows[row];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (ui::selectable(names.pair(pair.links), pair.example == robots.values(),
                           ImGuiSelectableFlags_SpanAllColumns) &&
            !pair.example.empty())
            robots.set_values(pair.example);
        const auto verdict = static_cast<std::size_t>(pair.verdict);
        std::string tip = meanings[verdict];
        if (pair.false_contacts > 0)
            tip += fmt::format(" Their colliders touch with the links up to {} apart.",
                               format_metres(pair.widest_false_contact));
        ui::tooltip(tip);
        ui::cell(pair_class_names[verdict], pair.is_ignored() ? palette::muted : palette::text);
        const auto share = [](double value, Color color) {
            ui::cell_right(value > 0 ? format_share_of_poses(value) : "", color);
        };
        share(pair.touching, palette::text);
        share(pair.false_contacts, palette::warning);
        share(pair.missed, palette::hit);
    });
    ImGui::EndTable();
}

}  // namespace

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
        const Vec3 moved = joint.slides ? grip_->point + joint.axis * move
                                        : joint.anchor + angleAxis(move, joint.axis) * (grip_->point - joint.anchor);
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
        const Vec3 center = place(joint.anchor) + axis * dot(point - place(joint.anchor), axis);
        sketch.circle(center, axis, distance(center, point), pen);
        sketch.dashes(center, point, pen);
    }
    sketch.marker(point, palette::selection, 8);
}

ShortNames::ShortNames(const Robot& robot) : robot_(robot) {
    std::vector<std::string_view> links, joints;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (robot.links[link].visual || robot.links[link].collision) links.push_back(robot.link_name(link));
        if (robot.is_driven(link)) joints.push_back(robot.tree.joints[link].name);
    }
    link_prefix_ = shared_prefix_length(links);
    joint_prefix_ = shared_prefix_length(joints);
}

std::string format_share_of_poses(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share == 0 || share >= 0.1 ? 0 : share >= 0.01 ? 1 : 2);
}

void draw_robot_tables(Context& context, Robots& robots) {
    const RobotFit* grade = robots.grade();
    if (!grade) return ui::note(context.jobs.is_computing() ? "Trying poses…" : "Trying poses was cancelled.");
    const ShortNames names(*robots.robot());
    constexpr float links_share = 0.33F;
    if (ImGui::BeginChild("Links", {links_share * ImGui::GetContentRegionAvail().x, 0}))
        draw_link_table(context, robots, *grade, names);
    ImGui::EndChild();
    ImGui::SameLine(0, ui::px(14));
    if (ImGui::BeginChild("Pairs")) draw_pair_table(robots, *grade, names);
    ImGui::EndChild();
}

}  // namespace hitlab
