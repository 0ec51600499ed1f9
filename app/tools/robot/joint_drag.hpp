#pragma once

#include "app/document/robots.hpp"
#include "app/tools/tool.hpp"

namespace hitlab {

/// Lets a link be dragged, which moves the nearest joint above it that can move.
class JointDrag {
public:
    /// True while it holds the mouse.
    bool update(Context& context, Robots& robots);
    /// The joint that is held or would be, with its axis and its value.
    void draw(const Robots& robots, Sketch& sketch) const;

    /// The link that hangs from that joint.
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

}  // namespace hitlab
