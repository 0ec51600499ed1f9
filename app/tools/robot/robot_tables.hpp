#pragma once

#include "app/document/robots.hpp"
#include "app/tools/tool.hpp"

namespace hitlab {

/// Strips the common prefix, such as "panda_", from the names of a robot's links and joints.
class ShortNames {
public:
    explicit ShortNames(const Robot& robot);

    [[nodiscard]] std::string link(int index) const { return robot_.link_name(index).substr(link_prefix_); }
    [[nodiscard]] std::string joint(int index) const { return robot_.tree.joints[index].name.substr(joint_prefix_); }
    [[nodiscard]] std::string pair(const LinkPair& links) const {
        return link(links.first) + " and " + link(links.second);
    }

private:
    const Robot& robot_;
    std::size_t link_prefix_ = 0, joint_prefix_ = 0;
};

/// Formats a fraction of the poses as a percentage, with more decimals for a small one.
std::string format_share_of_poses(double share);

/// Draws a table of the links and their gaps, beside a table of link pairs and how often they touch.
void draw_robot_tables(Context& context, Robots& robots);

}  // namespace hitlab
