#pragma once

#include "core/io/models/robot_file.hpp"
#include "tests/support/support.hpp"

// Small robots, written out.

namespace hitlab::test {

inline const Path sample_arm_file = source_folder / "assets/robots/sample_arm/arm.urdf";

inline std::string visual_xml(std::string_view geometry, std::string_view origin = "") {
    return fmt::format("<visual><origin {}/><geometry>{}</geometry></visual>", origin, geometry);
}

inline std::string link_xml(std::string_view name, std::string_view content = "") {
    return fmt::format("<link name='{}'>{}</link>\n", name, content);
}

inline std::string ball_link_xml(std::string_view name, double radius, std::string_view at = "0 0 0") {
    return link_xml(name, visual_xml(fmt::format("<sphere radius='{}'/>", radius), fmt::format("xyz='{}'", at)));
}

/// A joint's name is "j" followed by the name of its child.
inline std::string joint_xml(std::string_view type, std::string_view parent, std::string_view child,
                             std::string_view content = "") {
    return fmt::format("<joint name='j{2}' type='{0}'><parent link='{1}'/><child link='{2}'/>{3}</joint>\n", type,
                       parent, child, content);
}

inline Result<Robot> robot_of(const std::string& content, const Path& path = "/nonexistent/robot.urdf") {
    return parse_robot("<robot name='test'>\n" + content + "</robot>\n", path);
}

inline std::string obj_text_of(const Mesh& mesh) {
    std::string text;
    for (const Vec3& v : mesh.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    return text;
}

inline int link_named(const Robot& robot, std::string_view name) {
    return static_cast<int>(std::ranges::find(robot.tree.nodes, name, &AssetNode::name) - robot.tree.nodes.begin());
}

}  // namespace hitlab::test
