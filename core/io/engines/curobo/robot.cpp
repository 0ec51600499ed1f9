// Writes a robot's collision spheres and ignored pairs for cuRobo: as its own configuration, or as XRDF.

#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/json.hpp"
#include "core/io/system.hpp"

namespace hitlab::writers {
namespace {

/// cuRobo's own defaults, in radians or metres and seconds. A URDF has neither.
constexpr double max_acceleration = 10, max_jerk = 500;
/// A base whose lowest point is within this share of the robot's size of its origin's level stands on a table there.
constexpr double mounting_tolerance = 0.01;

/// Quotes a name as a JSON string, which is valid YAML, so that it cannot be read as a number, a boolean or markup.
std::string yaml_text(const std::string& text) {
    return Json(text).text();
}

/// YAML 1.1 reads 1e-05 as a string, so numbers are rounded to micrometres.
std::string yaml_number(double value) {
    return fmt::format("{:.6f}", value);
}

std::string yaml_list(const std::vector<std::string>& items) {
    return "[" + join(items, ", ") + "]";
}

/// Returns what follows the colon of a mapping with these entries, at an indentation of `depth` levels.
std::string yaml_entries(const std::vector<std::string>& entries, std::size_t depth) {
    const std::string line = "\n" + std::string(2 * depth, ' ');
    return entries.empty() ? " {}" : replace_all("\n" + join(entries, "\n"), "\n", line);
}

/// What both formats hold.
struct SphereModel {
    explicit SphereModel(const RobotJob& job) : robot(job.robot) {
        for (int link = 0; link < robot.link_count(); ++link) {
            if (job.colliders[link]) add_spheres(link, *job.colliders[link], sinking_of(job, link));
        }
        std::map<int, std::vector<std::string>> others;
        for (const PairFinding& pair : job.self_collision.pairs) {
            const auto [first, second] = pair.links;
            if (pair.is_ignored() && job.colliders[first] && job.colliders[second])
                others[first].push_back(name_of(second));
        }
        for (const auto& [link, names] : others) ignored.push_back(name_of(link) + ": " + yaml_list(names));
        find_joints(job);
    }

    [[nodiscard]] std::string name_of(int link) const { return yaml_text(robot.link_name(link)); }

    /// Returns how far the spheres of a base that stands on a table reach into it, or 0 for any other link.
    [[nodiscard]] double sinking_of(const RobotJob& job, int link) const {
        if (robot.body_of(link) != 0 || job.has_free_base || !robot.links[link].visual) return 0;
        const std::vector<Affine> places = robot.places(robot.rest_values());
        const Affine into_root = places[0].inverse() * places[link];
        const Vec3 down = Vec3(0, 0, -1) * into_root.linear;
        const double lowest = into_root(support(robot.links[link].visual->parts()[0], down)).z;
        if (std::abs(lowest) > mounting_tolerance * robot.size()) return 0;
        double depth = 0;
        for (const Shape& part : job.colliders[link]->parts())
            depth = std::max(depth, -into_root(support(part, down)).z);
        return depth;
    }

    /// A base cannot move, so it only matters to self-collision. Its spheres are written smaller, to keep them out of
    /// the table, and its buffer gives that back to the test for self-collision.
    void add_spheres(int link, const Collider& collider, double sinking) {
        // The radius grows by the largest error of the rounding.
        constexpr double rounding = 1.4e-6;
        for (const Shape& part : collider.parts())
            sinking = std::min(sinking + rounding * (sinking > 0), 0.99 * std::get<Sphere>(part).radius);
        std::string text = links.emplace_back(name_of(link)) + ":";
        for (const Shape& part : collider.parts()) {
            const auto& [center, radius] = std::get<Sphere>(part);
            text += fmt::format("\n  - center: {}\n    radius: {}",
                                yaml_list({yaml_number(center.x), yaml_number(center.y), yaml_number(center.z)}),
                                yaml_number(radius - sinking + (sinking > 0 ? 2 : 1) * rounding));
        }
        spheres.push_back(text);
        if (sinking > 0)
            notes.push_back(
                fmt::format("the spheres of \"{}\" are written {} smaller to keep them out of the table, and its "
                            "self-collision buffer makes up for that; "
                            "for a base that moves, add --free",
                            excerpt(robot.link_name(link)), format_metres(sinking)));
        buffers.push_back(name_of(link) + ": " + yaml_number(sinking));
    }

    void find_joints(const RobotJob& job) {
        const JointValues start = job.start_pose();
        std::vector<int> depths(robot.links.size());
        for (int link = 1; link < robot.link_count(); ++link) {
            depths[link] = depths[robot.parent_of(link)] + 1;
            if (!robot.is_driven(link)) continue;
            joints.push_back(yaml_text(robot.tree.joints[link].name));
            positions.push_back(yaml_number(start[link]));
        }
        // A frame without geometry at the end of the longest chain is usually the tool's centre.
        int tool = 0;
        const auto rank = [&](int link) { return std::pair(depths[link], !robot.links[link].hull); };
        for (int link = 1; link < robot.link_count(); ++link) tool = rank(link) >= rank(tool) ? link : tool;
        tool_frame = name_of(job.tool_link.value_or(tool));
    }

    [[nodiscard]] std::string for_each_joint(double value) const {
        return yaml_list(std::vector(joints.size(), yaml_number(value)));
    }

    const Robot& robot;
    std::vector<std::string> links, spheres, buffers, ignored, joints, positions, notes;
    std::string tool_frame;
};

Result<> check_spheres(const RobotJob& job) {
    if (const auto link = first_link_with(job.colliders, [](ShapeType type) { return type != ShapeType::sphere; }))
        return fail("cuRobo takes only spheres, and link \"{}\" has other parts; fit spheres first",
                    excerpt(job.robot.link_name(*link)));
    return {};
}

}  // namespace

Result<Exported> robot_curobo(const RobotJob& job) {
    HITLAB_CHECK(check_spheres(job));
    const SphereModel model(job);
    const Path& urdf = job.robot.source.path;
    // The keys at the top let the file serve as another configuration's collision_spheres too.
    std::string text = fmt::format(
        "collision_link_names: &links {}\ncollision_spheres: &spheres{}\nself_collision_ignore: &ignored{}\n",
        yaml_list(model.links), yaml_entries(model.spheres, 1), yaml_entries(model.ignored, 1));
    const std::vector<std::string> space{"joint_names: " + yaml_list(model.joints),
                                         "default_joint_position: " + yaml_list(model.positions),
                                         "null_space_weight: " + model.for_each_joint(1),
                                         "cspace_distance_weight: " + model.for_each_joint(1),
                                         "max_acceleration: " + yaml_number(max_acceleration),
                                         "max_jerk: " + yaml_number(max_jerk)};
    text += "robot_cfg:\n  kinematics:" +
            yaml_entries({"urdf_path: " + yaml_text(as_utf8(with_slashes(urdf))),
                          "asset_root_path: " + yaml_text(as_utf8(with_slashes(urdf.parent_path()))),
                          "base_link: " + model.name_of(0), "tool_frames: " + yaml_list({model.tool_frame}),
                          "collision_link_names: *links", "collision_spheres: *spheres", "collision_sphere_buffer: 0.0",
                          "self_collision_ignore: *ignored", "self_collision_buffer:" + yaml_entries(model.buffers, 1),
                          "cspace:" + yaml_entries(space, 1)},
                         2);
    Exported exported{{{job.path, text + "\n"}}, model.notes};
    if (extension_of(urdf) == ".xacro")
        exported.notes.emplace_back(
            "cuRobo reads no xacro; write the robot as a URDF too, and put that into urdf_path");
    return exported;
}

Result<Exported> robot_xrdf(const RobotJob& job) {
    HITLAB_CHECK(check_spheres(job));
    const SphereModel model(job);
    std::vector<std::string> positions;
    for (std::size_t i = 0; i < model.joints.size(); ++i)
        positions.push_back(model.joints[i] + ": " + model.positions[i]);
    const std::vector<std::string> sections{
        "format: xrdf\nformat_version: 1.0",
        "modifiers:\n  - set_base_frame: " + model.name_of(0),
        "default_joint_positions:" + yaml_entries(positions, 1),
        "cspace:" + yaml_entries({"joint_names: " + yaml_list(model.joints),
                                  "acceleration_limits: " + model.for_each_joint(max_acceleration),
                                  "jerk_limits: " + model.for_each_joint(max_jerk)},
                                 1),
        "tool_frames: " + yaml_list({model.tool_frame}),
        "collision:\n  geometry: hitlab_spheres",
        "self_collision:" +
            yaml_entries({"geometry: hitlab_spheres", "buffer_distance:" + yaml_entries(model.buffers, 1),
                          "ignore:" + yaml_entries(model.ignored, 1)},
                         1),
        "geometry:\n  hitlab_spheres:\n    spheres:" + yaml_entries(model.spheres, 3)};
    return Exported{{{job.path, join(sections, "\n\n") + "\n"}}, model.notes};
}

}  // namespace hitlab::writers
