// Writes a robot's collision spheres and ignored pairs as cuRobo's YAML.

#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/json.hpp"

namespace hitlab::writers {
namespace {

/// Quotes a name as a JSON string, which is valid YAML, so that it cannot be read as a number, a boolean or markup.
std::string yaml_text(const std::string& text) {
    return Json(text).text();
}

}  // namespace

Result<Exported> robot_spheres(const RobotJob& job) {
    const Robot& robot = job.robot;
    if (const auto link = first_link_with(job.colliders, [](ShapeType type) { return type != ShapeType::sphere; }))
        return fail("cuRobo takes only spheres, and link \"{}\" has other parts; fit spheres first",
                    excerpt(robot.link_name(*link)));
    std::vector<std::string> names;
    std::string spheres;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (!job.colliders[link]) continue;
        spheres += fmt::format("  {}:\n", names.emplace_back(yaml_text(robot.link_name(link))));
        for (const Shape& part : job.colliders[link]->parts()) {
            // YAML 1.1 reads 1e-05 as a string, so lengths are rounded to micrometres. The radius grows by the largest
            // rounding error.
            constexpr double rounding = 1.4e-6;
            const auto& [center, radius] = std::get<Sphere>(part);
            spheres += fmt::format("    - center: [{:.6f}, {:.6f}, {:.6f}]\n      radius: {:.6f}\n", center.x, center.y,
                                   center.z, radius + rounding);
        }
    }
    std::map<int, std::vector<std::string>> ignored;
    for (const PairFinding& pair : job.self_collision.pairs) {
        const auto [first, second] = pair.links;
        if (pair.is_ignored() && job.colliders[first] && job.colliders[second])
            ignored[first].push_back(yaml_text(robot.link_name(second)));
    }
    std::string text =
        fmt::format("robot: {}\ncollision_link_names: [{}]\ncollision_spheres:\n{}self_collision_ignore:{}\n",
                    yaml_text(robot.name), join(names, ", "), spheres, ignored.empty() ? " {}" : "");
    for (const auto& [link, others] : ignored)
        text += fmt::format("  {}: [{}]\n", yaml_text(robot.link_name(link)), join(others, ", "));
    return Exported{{{job.path, std::move(text)}}};
}

}  // namespace hitlab::writers
