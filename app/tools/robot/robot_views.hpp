#pragma once

#include "app/document/robots.hpp"
#include "app/tools/tool.hpp"

// What the Robot tool shows besides its joints: the drag of one, the settings of a fit, and the tables.

namespace hitlab {

/// Lets the user drag a link, which moves the nearest movable joint above it.
class JointDrag {
public:
    /// Returns true while the drag has captured the mouse.
    bool update(Context& context, Robots& robots);
    /// Draws the motion of the joint that is held or hovered.
    void draw(const Robots& robots, Sketch& sketch) const;

    /// Returns the child link of the joint that is held or hovered.
    [[nodiscard]] std::optional<int> joint() const { return grip_ ? std::optional(grip_->joint) : std::nullopt; }

private:
    struct Grip {
        int joint = 0;
        Vec3 point{0};  ///< In the frame of the joint's link.
    };

    [[nodiscard]] static std::optional<Grip> grip_under_pointer(const Context& context, const Robots& robots);
    void follow_pointer(const Context& context, Robots& robots) const;

    std::optional<Grip> grip_;
    bool is_held_ = false;
    Vec2 last_pixel_{0};
};

class RobotSettingsPanel {
public:
    void draw(Context& context, Robots& robots);

private:
    void follow_selection(const Context& context, const Robots& robots);
    void edit_rules(const Robot& robot, RobotFitOptions& options);

    /// The links whose rule is shown, and the selection that last named them.
    std::string pattern_ = "*";
    ObjectId active_ = no_object;
};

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
