#include "app/tools/fit/part_editor.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Converts a gizmo drag to the local space of `to_world`. The result is rigid even under non-uniform scale.
Affine drag_within(const Affine& to_world, const GizmoChange& change) {
    const Affine to_model = to_world.inverse();
    const Vec3 pivot = to_model(change.start.position);
    const Mat3 turn = mat3_cast(Transform::from({to_model.linear * mat3_cast(change.turn) * to_world.linear}).rotation);
    return {turn, pivot - turn * pivot + to_model.linear * change.offset};
}

}  // namespace

void PartEditor::follow(const FitSubject& subject) {
    if (known_ == subject.collider && known_object_ == subject.id) return;
    // Undoing a move gives the same parts in other places, which keeps the selection.
    const bool are_same_parts = known_object_ == subject.id && known_ && subject.collider &&
                                std::ranges::equal(known_->parts(), subject.collider->parts(), {}, type_of, type_of);
    if (!are_same_parts) adopt(subject, 0);
    known_ = subject.collider;
}

void PartEditor::adopt(const FitSubject& subject, std::size_t locked_count) {
    known_object_ = subject.id;
    known_ = subject.collider;
    controls_.gizmo = {};
    selected_.clear();
    locked_.clear();
    for (std::size_t i = 0; known_ && i < std::min(locked_count, known_->parts().size()); ++i) locked_.insert(i);
}

void PartEditor::deselect() {
    selected_.clear();
    marking_ = false;
    marked_.clear();
}

std::pair<std::vector<Part>, std::vector<Part>> PartEditor::locked_and_free(const FitSubject& subject) {
    follow(subject);
    std::pair<std::vector<Part>, std::vector<Part>> both;
    const std::vector<Part> parts = named_parts(subject.collider);
    for (std::size_t i = 0; i < parts.size(); ++i) (locked_.contains(i) ? both.first : both.second).push_back(parts[i]);
    return both;
}

std::vector<Part> PartEditor::selected_parts(const FitSubject& subject) const {
    std::vector<Part> parts;
    for (const std::size_t i : selected_) parts.push_back(subject.collider->parts()[i]);
    return parts;
}

void PartEditor::toggle_selected(std::size_t index) {
    if (selected_.erase(index) == 0) selected_.insert(index);
}

void PartEditor::commit(const Context& context, const FitSubject& subject, const char* label,
                        std::span<const Part> parts) {
    subject.set_collider(context, label, collider_of(parts));
    known_ = context.scene()[subject.id].collider.shape;
}

void PartEditor::replace_selected(const Context& context, const FitSubject& subject, const char* label, bool keep_old,
                                  const std::vector<Part>& added) {
    const std::vector<Part> old = named_parts(subject.collider);
    if (std::ssize(old) + std::ssize(added) > limits::collider_parts && keep_old)
        return context.notices.tell(
            Notice::Level::error, fmt::format("A collider has at most {} parts.", with_commas(limits::collider_parts)));
    std::vector<Part> parts;
    std::set<std::size_t> locked;
    for (std::size_t i = 0; i < old.size(); ++i) {
        if (!keep_old && selected_.contains(i)) continue;
        if (locked_.contains(i)) locked.insert(parts.size());
        parts.push_back(old[i]);
    }
    locked_ = std::move(locked);
    selected_.clear();
    for (const Part& part : added) {
        revealed_ = parts.size();
        selected_.insert(parts.size());
        parts.push_back(part);
    }
    commit(context, subject, label, parts);
}

GizmoPose PartEditor::pose(const FitSubject& subject) const {
    assert(!selected_.empty() && *selected_.rbegin() < subject.collider->parts().size());
    const Box frame = frame_of(subject.collider->parts()[*selected_.rbegin()]);
    const Affine to_world = subject.part_to_world(*selected_.rbegin());
    Mat3 axes = to_world.linear * frame.axes;
    for (int i = 0; i < 3; ++i) axes[i] = normalize_or(axes[i], Mat3(1)[i]);
    return {controls_.mode, to_world(frame.center), axes};
}

bool PartEditor::drag_gizmo(Context& context, const FitSubject& subject) {
    if (selected_.empty()) return false;
    Gizmo& gizmo = controls_.gizmo;
    const bool was_held = gizmo.is_held();
    const GizmoSnap snap = context.pointer.control
                               ? GizmoSnap{round_up_nicely(context.camera().focus_distance() / 100), 15, 0.1}
                               : GizmoSnap{};
    const std::optional<GizmoChange> change = gizmo.update(context.view, context.pointer, pose(subject), snap);
    if (!change && gizmo.is_held()) at_start_ = named_parts(subject.collider);
    if (change && (ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0)) {
        std::vector<Part> parts = at_start_;
        for (const std::size_t i : selected_) {
            const Affine to_world = subject.part_to_world(i);
            if (!std::isnormal(determinant(to_world.linear))) continue;
            Shape& part = parts[i].shape;
            part = controls_.mode == GizmoMode::scale ? resized(part, change->scale)
                                                      : transformed(part, drag_within(to_world, *change));
        }
        commit(context, subject, "Change part", parts);
    }
    return was_held || gizmo.is_held();
}

bool PartEditor::mark(const Context& context, const FitSubject& subject) {
    const std::optional<Hit> hit = context.surface_under_pointer();
    const bool is_on_model = hit && hit->object == subject.id;
    stroking_ = context.pointer.pressed ? is_on_model : stroking_ && context.pointer.down;
    if (!stroking_) last_dab_.reset();
    if (stroking_ && is_on_model) {
        const Sphere dab{subject.to_world.inverse()(hit->point), brush_ * subject.model->bounds().diagonal()};
        if (!last_dab_ || distance(*last_dab_, dab.center) > dab.radius / 2) {
            std::ranges::copy(
                surface_within(*as_mesh(context.stage().surface_of(subject.id)->parts()[0]), std::array{dab}),
                std::back_inserter(marked_));
            last_dab_ = dab.center;
        }
    }
    return stroking_ || context.pointer.clicked;
}

void PartEditor::take_keys(Context& context, const FitSubject& subject) {
    follow(subject);
    if (selected_.empty() || ImGui::IsAnyMouseDown()) return;
    if (std::erase(context.keys, KeyPress{'\x7f'}) > 0)
        return replace_selected(context, subject, "Delete parts", false, {});
    if (std::erase(context.keys, KeyPress{'d', true}) > 0)
        return replace_selected(context, subject, "Duplicate parts", true, selected_parts(subject));
    if (std::erase(context.keys, KeyPress{'\x1b'}) > 0) selected_.clear();
}

bool PartEditor::input(Context& context, const FitSubject& subject) {
    follow(subject);
    controls_.take_keys(context);
    if (!subject.model) return false;
    if (marking_) return mark(context, subject);
    if (drag_gizmo(context, subject)) return true;
    if (!context.pointer.clicked || subject.has_own_mesh()) return false;

    const World parts(std::vector<Instance>{{subject.posed_collider(), subject.to_world}});
    const std::optional<Hit> hit = raycast(parts, context.pointer.ray, {.backfaces = true});
    if (!context.pointer.shift) selected_.clear();
    if (!hit) return false;
    // The click belongs to another object if that is in front of the part.
    const std::optional<Hit> seen = context.surface_under_pointer();
    if (seen && seen->object != subject.id && seen->distance < hit->distance) return false;
    toggle_selected(hit->part);
    revealed_ = hit->part;
    return true;
}

void PartEditor::draw(const Context& context, Sketch& sketch, const FitSubject& subject) const {
    if (marking_) {
        for (std::size_t i = 0; i < marked_.size(); i += 1 + marked_.size() / 4000)
            sketch.dot(subject.to_world(marked_[i]), {palette::selection, 4, Occlusion::on_top});
        if (const std::optional<Hit> hit = context.pointer.over ? context.surface_under_pointer() : std::nullopt) {
            sketch.circle(hit->point, hit->normal,
                          brush_ * subject.model->bounds().diagonal() * length(subject.to_world.linear[0]),
                          {white, 1.5, Occlusion::on_top});
        }
    }
    if (known_ != subject.collider || marking_) return;
    for (const std::size_t index : locked_)
        sketch.label(subject.to_world(frame_of(subject.collider->parts()[index]).center), "locked", palette::muted, 2);
    if (selected_.empty()) return;
    controls_.gizmo.draw(sketch, pose(subject));
}

}  // namespace hitlab
