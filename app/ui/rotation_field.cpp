#include "app/ui/widgets.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

namespace hitlab::ui {
namespace {

Mat3 axes_at(const Vec3& degrees) {
    const Vec3 angles = radians(degrees);
    Mat3 axes(glm::eulerAngleYXZ(angles.y, angles.x, angles.z));
    // Rounding noise is removed, so that a quarter turn is exact.
    for (int i = 0; i < 3; ++i) axes[i] = mix(axes[i], Vec3(0), lessThan(absolute(axes[i]), Vec3(1e-15)));
    return axes;
}

}  // namespace

bool RotationField::edit(const char* label, Mat3& axes) {
    if (max_component(column_lengths(axes_at(degrees_) - axes)) > 1e-9) {
        Vec3 angles(0);
        glm::extractEulerAngleYXZ(glm::dmat4(axes), angles.y, angles.x, angles.z);
        degrees_ = degrees(angles);
    }
    if (!vector(label, degrees_, 0.5)) return false;
    axes = axes_at(degrees_);
    return true;
}

}  // namespace hitlab::ui
