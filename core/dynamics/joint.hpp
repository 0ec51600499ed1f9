#pragma once

#include "core/base/math.hpp"

namespace hitlab {

/// A hinge or a cone between two bodies. Each body carries a frame at the pivot, whose X lies along the limb. Angles
/// are in radians, and are those of the child's frame in the parent's.
struct BodyJoint {
    bool is_hinge = false;
    Vec3 pivot{0};
    Mat3 parent_axes{1}, child_axes{1};
    /// A hinge turns about Z between these. At 0 the limb is straight, and positive angles bend it.
    double lower = 0, upper = 0;
    /// A cone lets X swing by this much, and twist by this much either way.
    double swing = 0, twist = 0;

    [[nodiscard]] double hinge_angle() const;
    [[nodiscard]] double swing_angle() const;
    [[nodiscard]] double twist_angle() const;

    /// Returns the joint after its bodies have moved, with the pivot where the child has it.
    [[nodiscard]] BodyJoint moved(const Affine& parent, const Affine& child) const;
    /// Returns a joint that holds as the bodies are now, so that it starts without a jerk. Its limits widen if they
    /// must, and a hinge keeps what the child is turned off its axis.
    [[nodiscard]] BodyJoint relaxed() const;
};

}  // namespace hitlab
