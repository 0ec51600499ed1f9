#pragma once

#include "core/view/paint/sketch.hpp"

// Things in the viewport that can be dragged.

namespace hitlab {

/// The mouse in one frame, as the viewport sees it.
struct Pointer {
    Vec2 pixel{0};
    Ray ray;
    bool over = false;     ///< The mouse is over the viewport, and no panel is in the way.
    bool pressed = false;  ///< The left button went down in this frame.
    bool down = false;     ///< The left button is still held.
    bool clicked = false;  ///< The left button was released in this frame, without a drag.
    bool right_clicked = false;
    bool shift = false, control = false;
};

/// Returns the distance along an axis of its closest point to a ray. Both directions have unit length.
double along_axis(const Ray& ray, const Vec3& origin, const Vec3& axis);

/// Lets the user drag any one of several points.
class PointHandles {
public:
    /// Returns the index of the point that is being dragged. A press without movement is not a drag.
    std::optional<std::size_t> update(const View& view, const Pointer& pointer, std::span<const Vec3> points);

    [[nodiscard]] bool is_held() const { return held_; }
    /// Whether a point is under the mouse or held.
    [[nodiscard]] bool is_hot(std::size_t index) const { return hot_ == index; }
    [[nodiscard]] std::optional<std::size_t> hot() const { return hot_; }

private:
    std::optional<std::size_t> hot_;
    Vec2 press_{0};
    bool held_ = false, moved_ = false;
};

enum class GizmoMode : std::uint8_t { move, rotate, scale };

struct GizmoPose {
    GizmoMode mode = GizmoMode::move;
    Vec3 position{0};
    Mat3 axes{1};  ///< Orthonormal.
    /// If false, there is only the handle in the middle.
    bool has_axes = true;
};

/// The steps that a drag snaps to. A step of 0 turns snapping off.
struct GizmoSnap {
    double length = 0;
    double degrees = 0;
    double scale = 0;
};

/// The total change of a drag so far. Only the member for the gizmo's mode differs from the identity.
struct GizmoChange {
    GizmoPose start;
    /// The axis whose handle is held, or nothing for the one in the middle.
    std::optional<int> axis;
    Vec3 offset{0};
    Quat turn = no_rotation;  ///< About `start.position`.
    Vec3 scale{1};            ///< Along `start.axes`.

    [[nodiscard]] Affine affine() const;
};

/// Arrows, rings or knobs on three axes, with a free handle in the middle.
class Gizmo {
public:
    /// Returns the change while a handle is held.
    std::optional<GizmoChange> update(const View& view, const Pointer& pointer, const GizmoPose& pose,
                                      const GizmoSnap& snap = {});
    void draw(Sketch& sketch, const GizmoPose& pose) const;

    [[nodiscard]] bool is_held() const { return held_; }

private:
    [[nodiscard]] GizmoChange change(const View& view, const Pointer& pointer, const GizmoSnap& snap) const;

    /// The handle under the mouse: 0 to 2 are the axes, and 3 is the middle.
    std::optional<int> hot_;
    bool held_ = false;
    GizmoPose start_;
    Pointer press_;
};

}  // namespace hitlab
