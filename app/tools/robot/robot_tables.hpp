#pragma once

#include "app/document/robots.hpp"
#include "app/tools/tool.hpp"

namespace hitlab {

/// Shortens the names of a robot's links and joints by what all of them start with, such as "panda_".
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

/// A share of the poses, with the digits that a small one needs.
std::string format_share_of_poses(double share);

/// The links with their gaps, beside the pairs of them with how often they touch.
void draw_robot_tables(Context& context, Robots& robots);

}  // namespace hitlab
