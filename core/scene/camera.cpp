#include "core/scene/camera.hpp"

namespace hitlab {
namespace {

/// Returns the camera's backward direction after a yaw and a pitch.
Vec3 turned(const Mat3& axes, const Vec2& angles) {
    const double yaw = std::atan2(-axes[0].z, axes[0].x) - angles.x;
    const double pitch = std::clamp(std::asin(std::clamp(axes[2].y, -1.0, 1.0)) + angles.y, -1.565, 1.565);
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

}  // namespace

Mat3 Camera::axes() const {
    const Vec3 back = normalize_or(position - target, {0, 0, 1});
    const Vec3 right = normalize_or({back.z, 0, -back.x}, {1, 0, 0});
    return {right, cross(back, right), back};
}

void Camera::view_from(const Vec3& back) {
    position = target + back * focus_distance();
    is_orthographic = true;
}

void Camera::orbit(const Vec2& angles) {
    if (is_axis_view()) is_orthographic = false;
    position = target + turned(axes(), angles) * focus_distance();
}

void Camera::look(const Vec2& angles) {
    is_orthographic = false;
    target = position - turned(axes(), angles) * focus_distance();
}

void Camera::move(const Vec3& offset) {
    const Vec3 step = axes() * offset;
    position += step;
    target += step;
}

void Camera::zoom(double factor, const Vec3& point) {
    assert(factor >= 0);
    const double wanted = focus_distance() * factor;
    if (factor < 1 ? wanted < 1e-9 + 1e-11 * max_magnitude(target) : wanted > 1e15) return;
    position = point + (position - point) * factor;
    target = point + (target - point) * factor;
}

void Camera::frame(const Aabb& box, double aspect) {
    if (box.empty()) return;
    const Mat3 basis = axes();
    const double tangent = std::tan(glm::radians(field_of_view) / 2) / 1.08;
    double needed = 0;
    for (int i = 0; i < 8; ++i) {
        const Vec3 corner = Box{Vec3(0), box.size() / 2.0}.corner(i) * basis;
        const double across = std::max(std::abs(corner.x) / aspect, std::abs(corner.y));
        needed = std::max(needed, (is_orthographic ? 0 : corner.z) + across / tangent);
    }
    target = box.center();
    position = target + basis[2] * (needed > 0 ? needed : 1);
}

View::View(const Camera& camera, const glm::ivec2& size, double scale, const Aabb& contents,
           const std::optional<Plane>& section)
    : camera_(camera),
      size_(max(size, glm::ivec2(1))),
      scale_(scale),
      axes_(camera.axes()),
      tangents_(Vec2(aspect(), 1) * std::tan(glm::radians(camera.field_of_view) / 2)),
      secants_(sqrt(1.0 + tangents_ * tangents_)),
      focus_(camera.focus_distance()),
      eye_(camera.position),
      section_(section) {
    glm::dmat4 lens(0);
    lens[0][0] = 1 / tangents_.x;
    lens[1][1] = 1 / tangents_.y;
    if (camera.is_orthographic) {
        const double middle = contents.empty() ? 0 : dot(contents.center() - camera.target, axes_[2]);
        const double half = contents.empty() ? 0 : dot(contents.size() / 2.0, absolute(axes_[2]));
        const double standoff = half + focus_ / 4;
        eye_ = camera.target + axes_[2] * (middle + standoff);
        // The margin holds the grid and what tools draw. A w of the focus distance keeps near() meaningful.
        const double reach = half + std::abs(middle) + 4 * focus_;
        lens[2][2] = -focus_ / reach;
        lens[3][2] = -focus_ * standoff / reach;
        lens[3][3] = focus_;
    } else {
        // The far plane is at infinity, which costs almost no depth precision.
        lens[2][2] = -(1 - 1e-6);
        lens[2][3] = -1;
        lens[3][2] = -2 * near();
    }
    projection_ = lens * glm::dmat4(transpose(axes_));
}

std::optional<Vec2> View::pixel(const Vec3& point) const {
    const glm::dvec4 place = clip(point);
    if (!(place.w >= near())) return std::nullopt;
    return (Vec2(place.x, -place.y) / place.w + 1.0) * Vec2(size_) / 2.0;
}

Ray View::ray(const Vec2& pixel) const {
    const Ray whole = camera_.is_orthographic ? Ray{unproject(pixel, 0), -axes_[2]}
                                              : Ray{eye(), normalize(axes_ * Vec3(ndc(pixel) * tangents_, -1))};
    if (!section_) return whole;
    const double height = section_->height(whole.origin), rise = dot(section_->normal, whole.direction);
    if (height <= 0) return {whole.origin, whole.direction, rise > 0 ? -height / rise : infinity};
    return rise < 0 ? Ray{whole.at(-height / rise), whole.direction} : Ray{whole.origin, whole.direction, 0};
}

Vec3 View::unproject(const Vec2& pixel, double depth) const {
    return eye() + axes_ * Vec3(ndc(pixel) * tangents_ * (camera_.is_orthographic ? focus_ : depth), -depth);
}

std::vector<Ray> View::rays(const glm::ivec2& cells) const {
    assert(cells.x >= 0 && cells.y >= 0);
    std::vector<Ray> result;
    result.reserve(static_cast<std::size_t>(cells.x) * cells.y);
    for (int y = 0; y < cells.y; ++y) {
        for (int x = 0; x < cells.x; ++x) result.push_back(ray((Vec2(x, y) + 0.5) * Vec2(size_) / Vec2(cells)));
    }
    return result;
}

}  // namespace hitlab
