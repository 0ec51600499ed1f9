#pragma once

#include "core/base/math.hpp"

namespace hitlab::ui {

/// Edits a rotation as Euler angles in degrees, about Z, then X, then Y, as Unity's inspector does.
class RotationField {
public:
    /// Returns true if the user changed the rotation.
    bool edit(const char* label, Mat3& axes);

private:
    /// The angles as last shown. Many angles give one rotation, and they must not jump while they are dragged.
    Vec3 degrees_{0};
};

}  // namespace hitlab::ui
