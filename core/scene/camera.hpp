#pragma once

#include <optional>
#include <vector>

#include "core/geometry/plane.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab {

/// An orbit camera that looks at `target`, with Y up.
struct Camera {
    Vec3 position{0, 2, 8};
    Vec3 target{0};
    double field_of_view = 60;  ///< Vertical, in degrees.
    /// An orthographic camera shows everything at the scale that a perspective one has at its target.
    bool is_orthographic = false;

    /// Returns the right, up and backward directions.
    [[nodiscard]] Mat3 axes() const;
    [[nodiscard]] double focus_distance() const { return distance(position, target); }

    /// Whether it is an orthographic view along X, Y or Z.
    [[nodiscard]] bool is_axis_view() const { return is_orthographic && max_magnitude(axes()[2]) == 1; }

    /// Makes it an orthographic view of the target from the side that `back`, a unit vector, points to.
    void view_from(const Vec3& back);
    /// Orbits the target by angles in radians, to the right and downward. The camera stops short of the poles. A view
    /// along an axis returns to perspective, as in Blender.
    void orbit(const Vec2& angles);
    /// Turns on the spot, in perspective.
    void look(const Vec2& angles);
    /// Moves the camera and its target along the camera's axes.
    void move(const Vec3& offset);
    /// Scales the camera's distance from `point`, which stays in place on screen.
    void zoom(double factor, const Vec3& point);
    /// Moves the camera, without turning it, so that `box` fills a view of this aspect ratio.
    void frame(const Aabb& box, double aspect);

    bool operator==(const Camera&) const = default;
};

/// A camera with a picture size. Pixels count from the top left corner; a pixel's centre is at + 0.5.
class View {
public:
    View() : View({}, {1, 1}) {}
    /// `scale` is the number of pixels per point. Lines and text are sized in points. An orthographic view reaches
    /// through all of `contents`. What lies above `section` is neither seen nor hit by the view's rays.
    View(const Camera& camera, const glm::ivec2& size, double scale = 1, const Aabb& contents = {},
         const std::optional<Plane>& section = {});

    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// An orthographic view's eye is in the plane that its rays start from, in front of its contents.
    [[nodiscard]] const Vec3& eye() const { return eye_; }
    /// Returns the vector from a point to the eye. In an orthographic view it is the same for all points.
    [[nodiscard]] Vec3 to_eye(const Vec3& point) const {
        return camera_.is_orthographic ? axes_[2] * focus_ : eye_ - point;
    }
    [[nodiscard]] const std::optional<Plane>& section() const { return section_; }
    [[nodiscard]] bool is_cut_away(const Vec3& point) const { return section_ && section_->height(point) > 0; }
    [[nodiscard]] const Mat3& axes() const { return axes_; }
    [[nodiscard]] const glm::ivec2& size() const { return size_; }
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double aspect() const { return static_cast<double>(size_.x) / size_.y; }
    [[nodiscard]] double near() const { return 0.005 * focus_; }

    /// Returns the matrix from eye-relative positions to clip space. Those keep floats precise far from the origin.
    [[nodiscard]] const glm::dmat4& projection() const { return projection_; }
    [[nodiscard]] glm::dvec4 clip(const Vec3& point) const { return projection_ * glm::dvec4(point - eye(), 1); }
    /// Returns how far in front of the eye a point is.
    [[nodiscard]] double depth(const Vec3& point) const { return dot(eye() - point, axes_[2]); }
    /// Projects a point to a pixel. Returns nothing if it is behind the near plane.
    [[nodiscard]] std::optional<Vec2> pixel(const Vec3& point) const;
    [[nodiscard]] Vec2 ndc(const Vec2& pixel) const { return (pixel / Vec2(size_) - 0.5) * Vec2(2, -2); }
    /// Returns the ray through a pixel, with a unit direction. It starts or ends at the section plane if it crosses it.
    [[nodiscard]] Ray ray(const Vec2& pixel) const;
    [[nodiscard]] Vec3 unproject(const Vec2& pixel, double depth) const;
    /// Returns the world-space width of one pixel at a depth.
    [[nodiscard]] double pixel_size(double depth) const {
        return pixel_slope() * (camera_.is_orthographic ? focus_ : depth);
    }
    /// Returns the width of one pixel as a share of the length of to_eye().
    [[nodiscard]] double pixel_slope() const { return 2 * tangents_.y / size_.y; }
    /// Returns the world-space width of one UI point at a position.
    [[nodiscard]] double point_size_at(const Vec3& point) const {
        return pixel_size(std::max(depth(point), near())) * scale_;
    }
    /// Tests a sphere against the sides of the view frustum. It can give false positives.
    [[nodiscard]] bool may_see(const Sphere& ball) const {
        Vec3 local = (ball.center - eye()) * axes_;
        if (camera_.is_orthographic) local.z = -focus_;
        return std::abs(local.x) + local.z * tangents_.x < ball.radius * secants_.x &&
               std::abs(local.y) + local.z * tangents_.y < ball.radius * secants_.y;
    }
    /// Returns rays through the centres of a regular grid of cells, row by row.
    [[nodiscard]] std::vector<Ray> rays(const glm::ivec2& cells) const;

    bool operator==(const View&) const = default;

private:
    Camera camera_;
    glm::ivec2 size_;
    double scale_;
    Mat3 axes_;
    Vec2 tangents_, secants_;
    double focus_;
    Vec3 eye_;
    std::optional<Plane> section_;
    glm::dmat4 projection_;
};

/// Converts a cursor position from window units to framebuffer pixels, which differ on a high-DPI display.
inline Vec2 to_framebuffer(const Vec2& cursor, const Vec2& window_size, const Vec2& framebuffer_size) {
    return cursor * framebuffer_size / window_size;
}

}  // namespace hitlab
