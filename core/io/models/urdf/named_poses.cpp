// Reads the group states of an SRDF.

#include "core/base/text.hpp"
#include "core/io/models/urdf/urdf.hpp"

namespace hitlab::urdf {
namespace {

/// Returns the SRDFs beside a robot's file and in its package's usual folders, the one with its own name first.
std::vector<Path> srdfs_near(const Path& robot) {
    std::vector<Path> found;
    const Path folder = robot.parent_path();
    for (const Path& place : {folder, folder.parent_path() / "srdf", folder.parent_path() / "config"}) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(place, error); entry != decltype(entry)();
             entry.increment(error)) {
            if (extension_of(entry->path()) == ".srdf") found.push_back(entry->path());
        }
    }
    std::ranges::sort(found, {}, [&](const Path& path) { return std::pair(path.stem() != robot.stem(), path); });
    return found;
}

/// A value for another robot's joint, or for a floating base, is passed over.
void add_group_states(pugi::xml_node root, Robot& robot) {
    for (const pugi::xml_node state : root.children("group_state")) {
        NamedPose pose{state.attribute("name").value(), robot.rest_values()};
        bool has_any = false;
        for (const pugi::xml_node element : state.children("joint")) {
            const auto joint = std::ranges::find(robot.tree.joints, element.attribute("name").value(), &Joint::name);
            const double value = parse_number(trim(element.attribute("value").value())).value_or(infinity);
            if (joint == robot.tree.joints.end() || !robot.is_driven(joint->node) || !std::isfinite(value)) continue;
            pose.values[joint->node] = std::clamp(value, joint->lower, joint->upper);
            has_any = true;
        }
        if (has_any && std::ssize(robot.poses) < max_named_poses) robot.poses.push_back(std::move(pose));
    }
}

}  // namespace

void read_named_poses(const Path& given_srdf, Robot& robot) {
    std::vector<Path> candidates = srdfs_near(robot.source.path);
    if (std::error_code ignored; is_regular_file(given_srdf, ignored))
        candidates.insert(candidates.begin(), given_srdf);
    for (const Path& path : candidates) {
        const bool is_meant = path == given_srdf || path.stem() == robot.source.path.stem();
        const Result<XmlSource> xml = read_bytes(path).and_then(decode_xml).and_then(XmlSource::parse);
        if (!xml && is_meant)
            robot.tree.warnings.push_back(
                fmt::format("the poses of {} are not read: {}", path_text(path), xml.error().message));
        if (xml && (is_meant || robot.name == xml->root().attribute("name").value()))
            add_group_states(xml->root(), robot);
        if (!robot.poses.empty()) return;
    }
}

}  // namespace hitlab::urdf
