#pragma once

#include "core/base/math.hpp"

namespace hitlab::ui {

/// A rotation as three angles in degrees, about Z, then X, then Y, as Unity's inspector has it.
class RotationField {
public:
    /// True if the user changed it.
    bool edit(const char* label, Mat3& axes);

private:
    /// The angles as last shown. Many angles give one rotation, and they must not jump while they are dragged.
    Vec3 degrees_{0};
};

}  // namespace hitlab::ui
