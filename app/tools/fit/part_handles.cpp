#include "app/tools/fit/part_handles.hpp"

namespace hitlab {
namespace {

/// Converts a gizmo drag to the local space of `to_world`. The result is rigid even under non-uniform scale.
Affine drag_within(const Affine& to_world, const GizmoChange& change) {
    const Affine to_model = to_world.inverse();
    const Vec3 pivot = to_model(change.start.position);
    const Mat3 turn = mat3_cast(Transform::from({to_model.linear * mat3_cast(change.turn) * to_world.linear}).rotation);
    return {turn, pivot - turn * pivot + to_model.linear * change.offset};
}

Box moved_placement(const Box& box, const Affine& motion) {
    Mat3 axes = motion.linear * box.axes;
    const Vec3 stretch = column_lengths(axes);
    for (int i = 0; i < 3; ++i) axes[i] = normalize_or(axes[i], Mat3(1)[i]);
    return {motion(box.center), box.half * stretch, axes};
}

/// Returns the placement of the last selected part, in the pose.
Box posed_placement(const FitSubject& subject, const PartSet& set) {
    const std::size_t last = *set.selected.rbegin();
    return moved_placement(placement_of(set.parts[last]), subject.motion_of(last));
}

/// Whether a face's handle can be dragged, which it cannot if it would move straight toward the eye.
bool is_draggable(const View& view, const Box& in_world, const PartFace& face) {
    return std::abs(dot(face.normal(in_world), normalize(view.to_eye(face.center(in_world))))) < 0.99;
}

double grid_step(const Context& context) {
    return round_up_nicely(context.camera().focus_distance() / 100);
}

}  // namespace

void draw_stop(Sketch& sketch, const FitSubject& subject, const SnapStops::Stop& stop, const Vec3& at) {
    sketch.dashes(subject.to_world(at), subject.to_world(stop.point), {palette::selection, 1.5, Occlusion::on_top});
    sketch.marker(subject.to_world(stop.point), palette::selection, 6);
    sketch.label(subject.to_world(stop.point),
                 std::array{"Vertex", "Edge", "Face"}[static_cast<std::size_t>(stop.feature)], palette::selection);
}

GizmoPose PartHandles::pose(const FitSubject& subject, const PartSet& set) const {
    const Box box = moved_placement(posed_placement(subject, set), subject.to_world);
    return {has_faces(set) ? GizmoMode::move : controls.mode, box.center, box.axes, !has_faces(set)};
}

std::optional<PartSet> PartHandles::update(const Context& context, const FitSubject& subject, const PartSet& set,
                                           const Options& options) {
    const Pointer& pointer = context.pointer;
    const bool was_held = is_held(), has_moved = std::exchange(last_pixel_, pointer.pixel) != pointer.pixel;
    if (!pointer.down) snapped_.clear();
    if (set.selected.empty()) {
        release();
        return std::nullopt;
    }
    // A handle that cannot be dragged is put where nothing reaches it, so that the others keep their numbers.
    std::vector<Vec3> points;
    const Box in_world = moved_placement(posed_placement(subject, set), subject.to_world);
    for (const PartFace& face : std::span(part_faces).first(has_faces(set) ? part_faces.size() : 0))
        points.push_back(is_draggable(context.view, in_world, face) ? face.center(in_world) : Vec3(infinity));

    const std::optional<std::size_t> face =
        controls.gizmo.is_held() ? std::nullopt : faces_.update(context.view, pointer, points);
    // The middle wins over a face that is farther from the mouse, as on a thin part.
    const auto pixels_to = [&](const Vec3& point) {
        return distance(context.view.pixel(point).value_or(Vec2(infinity)), pointer.pixel);
    };
    if (const std::optional<std::size_t> hot = faces_.hot();
        hot && !was_held && pixels_to(in_world.center) < pixels_to(points[*hot]))
        faces_ = {};
    Pointer for_gizmo = pointer;
    for_gizmo.over = pointer.over && !is_on_a_face();
    const GizmoSnap steps = pointer.control ? GizmoSnap{grid_step(context), 15, 0.1} : GizmoSnap{};
    const std::optional<GizmoChange> change = controls.gizmo.update(context.view, for_gizmo, pose(subject, set), steps);

    if (is_held() && !was_held) {
        start_ = {subject, set, pointer.ray, posed_placement(subject, set)};
        const WorkSurface* surface = controls.mode == GizmoMode::rotate ? nullptr : options.surface();
        for (int axis = 0; surface && axis < 3; ++axis) start_.stops[axis] = {surface->mesh(), start_.placement, axis};
    }
    if (!has_moved || (!face && !change)) return std::nullopt;
    snapped_.clear();
    return changed(start_.set, face ? face_drag(context, part_faces[*face], options) : gizmo_drag(context, *change),
                   options.symmetry);
}

std::optional<double> PartHandles::pull_on(const Context& context, const PartFace& face, const Vec3& moved) {
    if (context.pointer.shift || context.pointer.control) return std::nullopt;
    const Vec3 center = face.center(start_.placement) + moved;
    const Vec3& axis = start_.placement.axes[face.axis];
    const std::optional<SnapStops::Stop> stop = start_.stops[face.axis].nearest(
        dot(center, axis), stop_reach_points * start_.subject.point_size_at(context.view, center));
    if (!stop) return std::nullopt;
    const double pull = stop->offset - dot(center, axis);
    snapped_.emplace_back(*stop, center + axis * pull);
    return pull;
}

std::vector<PartChange> PartHandles::face_drag(const Context& context, const PartFace& face, const Options& options) {
    const FitSubject& subject = start_.subject;
    const Vec3 outward = face.normal(start_.placement), in_world = subject.to_world.linear * outward;
    const auto along = [&](const Ray& ray) {
        return along_axis(ray, subject.to_world(face.center(start_.placement)), normalize(in_world));
    };
    double moved = along(context.pointer.ray) - along(start_.ray);
    if (context.pointer.control) moved = std::round(moved / grid_step(context)) * grid_step(context);
    moved /= length(in_world);
    moved += face.side * pull_on(context, face, outward * moved).value_or(0);

    const std::size_t index = *start_.set.selected.begin();
    Part part = start_.set.parts[index];
    const Box at_rest = placement_of(part);
    const std::optional<Symmetry>& symmetry = options.symmetry;
    const bool moves_both =
        symmetry && symmetry->is_central(part) && std::abs(face.normal(at_rest)[symmetry->axis]) > 0.9;
    moved /= length(subject.motion_of(index).linear * face.normal(at_rest));
    part.shape = with_face_moved(part, at_rest, face, moved, moves_both);
    return {{index, {part}}};
}

std::vector<PartChange> PartHandles::gizmo_drag(const Context& context, GizmoChange change) {
    const FitSubject& subject = start_.subject;
    const Box in_world = moved_placement(start_.placement, subject.to_world);
    for (int axis = 0; change.start.mode == GizmoMode::move && axis < 3; ++axis) {
        if (change.axis.value_or(axis) != axis || !is_draggable(context.view, in_world, {axis})) continue;
        const Vec3 moved = inverse(subject.to_world.linear) * change.offset;
        // The face that leads the way snaps first.
        const double ahead = std::copysign(1.0, dot(moved, start_.placement.axes[axis]));
        std::optional<double> pull = pull_on(context, {axis, ahead}, moved);
        if (!pull) pull = pull_on(context, {axis, -ahead}, moved);
        change.offset += subject.to_world.linear * start_.placement.axes[axis] * pull.value_or(0);
    }
    std::vector<PartChange> changes;
    for (const std::size_t index : start_.set.selected) {
        Part part = start_.set.parts[index];
        part.shape = change.start.mode == GizmoMode::scale
                         ? resized(part, change.scale)
                         : transformed(part.shape, drag_within(subject.to_world * subject.motion_of(index), change));
        changes.push_back({index, {part}});
    }
    return changes;
}

void PartHandles::draw(Sketch& sketch, const FitSubject& subject, const PartSet& set) const {
    if (set.selected.empty()) return;
    const Box box = moved_placement(posed_placement(subject, set), subject.to_world);
    for (std::size_t i = 0; has_faces(set) && i < part_faces.size(); ++i) {
        const PartFace& face = part_faces[i];
        if (!is_draggable(sketch.view(), box, face)) continue;
        const Vec3 center = face.center(box);
        const bool is_behind = dot(face.normal(box), normalize(sketch.view().to_eye(center))) < -0.05;
        const Color color = faces_.is_hot(i) ? palette::warning : faded(palette::axes[face.axis], is_behind ? 0.55 : 1);
        sketch.line(center, center + face.normal(box) * (16 * sketch.view().point_size_at(center)),
                    {color, 2, Occlusion::on_top});
        sketch.marker(center, color, faces_.is_hot(i) ? 11 : is_behind ? 7 : 9);
    }
    controls.gizmo.draw(sketch, pose(subject, set));
    for (const auto& [stop, at] : snapped_) draw_stop(sketch, subject, stop, at);
}

}  // namespace hitlab
