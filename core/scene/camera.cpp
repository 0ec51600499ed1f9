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

void Camera::orbit(const Vec2& angles) {
    position = target + turned(axes(), angles) * focus_distance();
}

void Camera::look(const Vec2& angles) {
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
        needed = std::max(needed, corner.z + std::max(std::abs(corner.x) / aspect, std::abs(corner.y)) / tangent);
    }
    target = box.center();
    position = target + basis[2] * (needed > 0 ? needed : 1);
}

View::View(const Camera& camera, const glm::ivec2& size, double scale)
    : camera_(camera),
      size_(max(size, glm::ivec2(1))),
      scale_(scale),
      axes_(camera.axes()),
      tangents_(Vec2(aspect(), 1) * std::tan(glm::radians(camera.field_of_view) / 2)),
      secants_(sqrt(1.0 + tangents_ * tangents_)),
      near_(0.005 * camera.focus_distance()) {
    // The far plane is at infinity, which costs almost no depth precision.
    glm::dmat4 perspective(0);
    perspective[0][0] = 1 / tangents_.x;
    perspective[1][1] = 1 / tangents_.y;
    perspective[2][2] = -(1 - 1e-6);
    perspective[2][3] = -1;
    perspective[3][2] = -2 * near_;
    projection_ = perspective * glm::dmat4(transpose(axes_));
}

std::optional<Vec2> View::pixel(const Vec3& point) const {
    const glm::dvec4 place = clip(point);
    if (!(place.w >= near_)) return std::nullopt;
    return (Vec2(place.x, -place.y) / place.w + 1.0) * Vec2(size_) / 2.0;
}

Ray View::ray(const Vec2& pixel) const {
    return {eye(), normalize(axes_ * Vec3(ndc(pixel) * tangents_, -1))};
}

Vec3 View::unproject(const Vec2& pixel, double depth) const {
    return eye() + axes_ * Vec3(ndc(pixel) * tangents_, -1) * depth;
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
