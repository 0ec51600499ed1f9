#include "core/view/paint/handles.hpp"

#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

constexpr double grab_points = 9;
constexpr double gizmo_points = 72;
constexpr int middle_handle = 3;

double points_from_segment(const View& view, const Vec2& pixel, const Vec3& a, const Vec3& b) {
    const auto from = view.pixel(a);
    const auto to = view.pixel(b);
    if (!from || !to) return infinity;
    return distance(Vec2(nearest_on_segment({*from, 0}, {*to, 0}, {pixel, 0})), pixel) / view.scale();
}

/// Returns a handle as a polyline.
std::vector<Vec3> handle_path(const View& view, const GizmoPose& pose, int handle) {
    assert(handle >= 0 && handle <= middle_handle);
    const Mat3 axes = pose.axes * (gizmo_points * view.point_size_at(pose.position));
    if (handle == middle_handle)
        return pose.mode == GizmoMode::rotate ? std::vector<Vec3>() : std::vector{pose.position, pose.position};
    if (!pose.has_axes) return {};
    if (pose.mode != GizmoMode::rotate) {
        // An axis that points at the eye cannot be dragged along.
        if (std::abs(dot(pose.axes[handle], normalize(view.to_eye(pose.position)))) > 0.985) return {};
        return {pose.position + axes[handle] * 0.2, pose.position + axes[handle]};
    }
    std::vector<Vec3> ring;
    for (int i = 0; i <= 48; ++i)
        ring.push_back(pose.position + axes[(handle + 1) % 3] * std::cos(pi * i / 24) +
                       axes[(handle + 2) % 3] * std::sin(pi * i / 24));
    return ring;
}

double snapped(double value, double step) {
    return step > 0 ? std::round(value / step) * step : value;
}

}  // namespace

double along_axis(const Ray& ray, const Vec3& origin, const Vec3& axis) {
    const Vec3 across = axis - ray.direction * dot(axis, ray.direction);
    return dot(ray.origin - origin, across) / std::max(length_squared(across), 1e-6);
}

std::optional<std::size_t> PointHandles::update(const View& view, const Pointer& pointer,
                                                std::span<const Vec3> points) {
    if (held_ && pointer.down && hot_ < points.size()) {
        moved_ = moved_ || distance(pointer.pixel, press_) > 2 * view.scale();
        return moved_ ? hot_ : std::nullopt;
    }
    hot_.reset();
    double nearest = grab_points + 2;
    for (std::size_t i = 0; pointer.over && i < points.size(); ++i) {
        const double gap = points_from_segment(view, pointer.pixel, points[i], points[i]);
        if (gap > nearest) continue;
        nearest = gap;
        hot_ = i;
    }
    held_ = hot_ && pointer.pressed;
    moved_ = false;
    press_ = pointer.pixel;
    return std::nullopt;
}

Affine GizmoChange::affine() const {
    const Mat3 linear = scale == Vec3(1) ? mat3_cast(turn) : start.axes * scaling(scale) * transpose(start.axes);
    return {linear, start.position - linear * start.position + offset};
}

std::optional<GizmoChange> Gizmo::update(const View& view, const Pointer& pointer, const GizmoPose& pose,
                                         const GizmoSnap& snap) {
    if (held_ && pointer.down) return change(view, pointer, snap);
    hot_.reset();
    double nearest = grab_points;
    for (int handle = 0; pointer.over && handle <= middle_handle; ++handle) {
        const std::vector<Vec3> path = handle_path(view, pose, handle);
        for (std::size_t i = 1; i < path.size(); ++i) {
            const double gap = points_from_segment(view, pointer.pixel, path[i - 1], path[i]);
            if (gap > nearest) continue;
            nearest = gap;
            hot_ = handle;
        }
    }
    held_ = hot_ && pointer.pressed;
    start_ = pose;
    press_ = pointer;
    return std::nullopt;
}

GizmoChange Gizmo::change(const View& view, const Pointer& pointer, const GizmoSnap& snap) const {
    const int handle = hot_.value_or(middle_handle);
    GizmoChange result{start_, handle == middle_handle ? std::nullopt : hot_};
    const Vec2 dragged = (pointer.pixel - press_.pixel) / (gizmo_points * view.scale());
    const auto factor = [&](double growth) { return std::max(0.01, 1 + snapped(growth, snap.scale)); };
    if (handle == middle_handle) {
        const double depth = view.depth(start_.position);
        const Vec3 offset = view.unproject(pointer.pixel, depth) - view.unproject(press_.pixel, depth);
        if (start_.mode == GizmoMode::scale) result.scale = Vec3(factor(dragged.x - dragged.y));
        if (start_.mode == GizmoMode::move)
            result.offset = {snapped(offset.x, snap.length), snapped(offset.y, snap.length),
                             snapped(offset.z, snap.length)};
        return result;
    }
    const Vec3& axis = start_.axes[handle];
    const double slid = along_axis(pointer.ray, start_.position, axis) - along_axis(press_.ray, start_.position, axis);
    if (start_.mode == GizmoMode::move) result.offset = axis * snapped(slid, snap.length);
    if (start_.mode == GizmoMode::scale)
        result.scale[handle] = factor(slid / (gizmo_points * view.point_size_at(start_.position)));
    if (start_.mode == GizmoMode::rotate) {
        // A ring follows the drag along its tangent where it was grabbed, which also works when it is seen edge-on.
        const std::vector<Vec3> ring = handle_path(view, start_, handle);
        const Vec3 grabbed = *std::ranges::min_element(ring, {}, [&](const Vec3& point) {
            return points_from_segment(view, press_.pixel, point, point) +
                   2 * (view.depth(point) - view.depth(start_.position)) / distance(point, start_.position);
        });
        const Vec3 tangent =
            normalize_or(Vec3(Vec2(cross(axis, grabbed - start_.position) * view.axes()), 0), {1, 0, 0});
        const double degrees = glm::degrees(dragged.x * tangent.x - dragged.y * tangent.y);
        result.turn = glm::angleAxis(glm::radians(snapped(degrees, snap.degrees)), axis);
    }
    return result;
}

void Gizmo::draw(Sketch& sketch, const GizmoPose& pose) const {
    for (int handle = 0; handle <= middle_handle; ++handle) {
        const std::vector<Vec3> path = handle_path(sketch.view(), pose, handle);
        if (path.empty()) continue;
        const Color color = hot_ == handle ? palette::warning : handle == middle_handle ? white : palette::axes[handle];
        const Pen pen{color, hot_ == handle ? 4 : 2.5, Occlusion::on_top};
        if (handle != middle_handle)
            pose.mode == GizmoMode::move ? sketch.arrow(path[0], path[1], pen) : sketch.path(path, pen);
        if (handle == middle_handle || pose.mode == GizmoMode::scale)
            sketch.dot(path[1], {color, 11, Occlusion::on_top});
        for (const Vec3& point : path) sketch.keep_clear(point, 12);
        for (const double share : {0.25, 0.5, 0.75}) sketch.keep_clear(mix(path[0], path[1], share), 12);
    }
}

}  // namespace hitlab
