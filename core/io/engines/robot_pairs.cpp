// The two small formats, which say which links a planner need not test against each other.

#include <cassert>

#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/json.hpp"
#include "core/io/xml_source.hpp"

namespace hitlab::writers {
namespace {

/// As MoveIt spells them, in the order of PairClass.
constexpr std::array<std::string_view, 4> srdf_reasons{"Adjacent", "Always", "Never", "Default"};

/// YAML reads JSON's strings, so no name can be taken for a number, a truth value or more YAML.
std::string yaml_text(const std::string& text) {
    return Json(text).text();
}

}  // namespace

Result<std::string> robot_srdf(const Robot& robot, const SelfCollision& self_collision, std::string older) {
    if (trim(older).empty()) {
        older = fmt::format(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Made by hitlab. -->\n<robot name=\"{}\">\n</robot>\n",
            exporters::xml_text(robot.name));
    }
    HITLAB_TRY(xml, XmlSource::parse(as_utf8(older)));
    if (std::string_view(xml.root().name()) != "robot" || xml.root().child("link"))
        return fail("not an SRDF, so it is left as it is");
    // What the user has decided stays, and is not said twice.
    std::set<std::set<std::string>> decided;
    for (const pugi::xml_node pair : xml.root().children("disable_collisions")) {
        if (std::ranges::count(srdf_reasons, pair.attribute("reason").value()) > 0) {
            xml.remove(pair);
        } else {
            decided.insert({pair.attribute("link1").value(), pair.attribute("link2").value()});
        }
    }
    std::vector<std::string> lines;
    for (const PairFinding& pair : self_collision.pairs) {
        const std::string& first = robot.link_name(pair.links.first);
        const std::string& second = robot.link_name(pair.links.second);
        if (!pair.is_ignored() || decided.contains({first, second})) continue;
        lines.push_back(fmt::format(R"(<disable_collisions link1="{}" link2="{}" reason="{}"/>)",
                                    exporters::xml_text(first), exporters::xml_text(second),
                                    srdf_reasons[static_cast<std::size_t>(pair.verdict)]));
    }
    if (!lines.empty()) xml.append_to(xml.root(), join(lines, "\n"));
    return xml.edited_text();
}

Exported robot_spheres(const RobotJob& job) {
    const Robot& robot = job.robot;
    std::vector<std::string> names;
    std::string spheres;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (!job.colliders[link]) continue;
        spheres += fmt::format("  {}:\n", names.emplace_back(yaml_text(robot.link_name(link))));
        for (const Shape& part : job.colliders[link]->parts()) {
            assert(type_of(part) == ShapeType::sphere);
            // YAML 1.1 takes 1e-05 for text, so these are whole micrometres. The radius grows by what rounding may
            // lose.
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
    return {{{job.path, std::move(text)}}};
}

}  // namespace hitlab::writers
