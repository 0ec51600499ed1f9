#pragma once

#include "app/document/robots.hpp"
#include "app/tools/tool.hpp"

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

}  // namespace hitlab
