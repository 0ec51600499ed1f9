#include "app/tools/fit/part_editor.hpp"

#include "core/base/text.hpp"
#include "core/fit/handwork.hpp"

namespace hitlab {
namespace {

void toggle_member(std::set<std::size_t>& set, std::size_t member) {
    if (set.erase(member) == 0) set.insert(member);
}

}  // namespace

void PartEditor::follow(const FitSubject& subject) {
    if (known_ == subject.collider) return;
    // Undoing a move leaves the same parts in other places.
    const auto type_of = [](const Shape& part) { return part.index(); };
    if (!known_ || !subject.collider ||
        !std::ranges::equal(known_->parts(), subject.collider->parts(), {}, type_of, type_of))
        adopt(subject.collider, 0);
    known_ = subject.collider;
}

void PartEditor::adopt(const ColliderPtr& collider, std::size_t locked_count) {
    known_ = collider;
    controls_.gizmo = {};
    selected_.clear();
    locked_.clear();
    for (std::size_t i = 0; collider && i < std::min(locked_count, collider->parts().size()); ++i) locked_.insert(i);
}

std::pair<std::vector<Shape>, std::vector<Shape>> PartEditor::locked_and_free(const FitSubject& subject) const {
    std::pair<std::vector<Shape>, std::vector<Shape>> both;
    const std::vector<Shape> parts = subject.parts();
    for (std::size_t i = 0; i < parts.size(); ++i) (locked_.contains(i) ? both.first : both.second).push_back(parts[i]);
    return both;
}

std::vector<Shape> PartEditor::selected_parts(const FitSubject& subject) const {
    std::vector<Shape> parts;
    for (const std::size_t index : selected_) parts.push_back(subject.collider->parts()[index]);
    return parts;
}

void PartEditor::commit(const Context& context, const FitSubject& subject, const char* label,
                        std::vector<Shape> parts) {
    subject.set_parts(context, label, std::move(parts));
    known_ = context.scene()[subject.id].collider.shape;
}

void PartEditor::replace_selected(const Context& context, const FitSubject& subject, const char* label, bool keep_old,
                                  const std::vector<Shape>& added) {
    const std::vector<Shape> old = subject.parts();
    std::vector<Shape> parts;
    std::set<std::size_t> locked;
    for (std::size_t i = 0; i < old.size(); ++i) {
        if (!keep_old && selected_.contains(i)) continue;
        if (locked_.contains(i)) locked.insert(parts.size());
        parts.push_back(old[i]);
    }
    locked_ = std::move(locked);
    selected_.clear();
    for (const Shape& part : added) {
        selected_.insert(parts.size());
        parts.push_back(part);
    }
    commit(context, subject, label, std::move(parts));
}

GizmoPose PartEditor::pose(const FitSubject& subject) const {
    const Box frame = frame_of(subject.collider->parts()[*selected_.rbegin()]);
    Mat3 axes = subject.to_world.linear * frame.axes;
    for (int i = 0; i < 3; ++i) axes[i] = normalize_or(axes[i], Mat3(1)[i]);
    return {controls_.mode, subject.to_world(frame.center), axes};
}

bool PartEditor::drag_gizmo(Context& context, const FitSubject& subject) {
    if (selected_.empty()) return false;
    Gizmo& gizmo = controls_.gizmo;
    const bool was_held = gizmo.is_held();
    const GizmoSnap snap = context.pointer.control
                               ? GizmoSnap{round_up_nicely(context.camera().focus_distance() / 100), 15, 0.1}
                               : GizmoSnap{};
    const std::optional<GizmoChange> change = gizmo.update(context.view, context.pointer, pose(subject), snap);
    if (!change && gizmo.is_held()) at_start_ = subject.parts();
    if (change && (ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0)) {
        // The same motion in the model's space, kept rigid even if the object is stretched.
        const Affine to_model = subject.to_world.inverse();
        const Vec3 pivot = to_model(change->start.position);
        const Mat3 turn =
            mat3_cast(Transform::from({to_model.linear * mat3_cast(change->turn) * subject.to_world.linear}).rotation);
        const Affine motion{turn, pivot - turn * pivot + to_model.linear * change->offset};
        std::vector<Shape> parts = at_start_;
        for (const std::size_t i : selected_)
            parts[i] =
                controls_.mode == GizmoMode::scale ? resized(parts[i], change->scale) : transformed(parts[i], motion);
        commit(context, subject, "Change part", std::move(parts));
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
            std::ranges::copy(surface_within(subject.model->model().mesh, std::array{dab}),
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
    if (!context.pointer.clicked) return false;

    const World parts(std::vector<Instance>{{subject.collider, subject.to_world}});
    const std::optional<Hit> hit = raycast(parts, context.pointer.ray, {.backfaces = true});
    if (!context.pointer.shift) selected_.clear();
    if (hit) toggle_member(selected_, hit->part);
    return hit.has_value();
}

void PartEditor::part_list(const FitSubject& subject) {
    const std::vector<Shape> parts = subject.parts();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::packed(ui::bar_color));
    ImGui::BeginChild(
        "parts",
        {0, ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(std::clamp<std::size_t>(parts.size(), 1, 6)) +
                ui::px(14)},
        true);
    ui::visible_rows(parts.size(), [&](std::size_t i) {
        ui::swatch(palette::series(i));
        if (!ui::selectable(fmt::format("{} {}{}", type_name(parts[i]), i, locked_.contains(i) ? ", locked" : ""),
                            selected_.contains(i)))
            return;
        if (!ImGui::GetIO().KeyShift && !ImGui::GetIO().KeyCtrl) selected_.clear();
        toggle_member(selected_, i);
    });
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

void PartEditor::region_panel(const Context& context, const FitSubject& subject, int hull_vertices) {
    if (ui::toggle("Mark a region", marking_, "Drag over the model to paint a region, and then get one part for it."))
        marked_.clear();
    if (marking_) {
        double percent = 100 * brush_;
        if (ui::slider("Brush", percent, {1, 25}, "%.0f%% of its size")) brush_ = percent / 100;
    }
    ui::row_label(marking_ ? "Wrap it in" : "Add");
    ImGui::BeginDisabled(marking_ && marked_.empty());
    const std::optional<int> pressed =
        ui::choices(std::array<ui::Choice, 4>{{{"Sphere##add"}, {"Capsule##add"}, {"Box##add"}, {"Hull##add"}}}, -1);
    ImGui::EndDisabled();
    if (!pressed) return;
    // Without a region, a new part starts out small, in the middle of the model.
    const Aabb& model = subject.model->bounds();
    const std::vector<Vec3> points =
        marking_
            ? marked_
            : surface_mesh(
                  Capsule{model.center(), model.center() + Vec3(0, model.diagonal() / 6, 0), model.diagonal() / 12}, 8)
                  .vertices;
    const Result<Shape> part = part_for_region(
        points, static_cast<ColliderKind>(*pressed + static_cast<int>(ColliderKind::sphere)), hull_vertices);
    if (!part) return context.notices.tell(Notice::Level::error, part.error().message);
    // The model's own mesh is no part of a compound that is being built to replace it.
    const bool replaces_surface = subject.collider == subject.model->surface();
    if (replaces_surface) selected_ = {0};
    replace_selected(context, subject, "Add part", !replaces_surface, {*part});
    marking_ = false;
    marked_.clear();
}

void PartEditor::panel(Context& context, const FitSubject& subject, int hull_vertices) {
    follow(subject);
    controls_.buttons();
    part_list(subject);
    const bool all_locked = !selected_.empty() && std::ranges::includes(locked_, selected_);
    ImGui::BeginDisabled(selected_.empty());
    int pressed = -1;
    ui::choice(pressed,
               {{"Duplicate##part"},
                {"Delete##part"},
                {all_locked ? "Unlock" : "Lock", "Fit and Refine leave locked parts as they are."},
                {"One hull", "Merge the selected parts into one hull."},
                {"One mesh", "Merge the selected parts into one mesh."},
                {"Deselect"}},
               3);
    ImGui::EndDisabled();
    const std::vector<Shape> chosen = selected_parts(subject);
    if (pressed == 0) replace_selected(context, subject, "Duplicate parts", true, chosen);
    if (pressed == 1) replace_selected(context, subject, "Delete parts", false, {});
    for (const std::size_t index : pressed == 2 ? selected_ : std::set<std::size_t>())
        all_locked ? void(locked_.erase(index)) : void(locked_.insert(index));
    if (pressed == 3 || pressed == 4) {
        const Result<Shape> merged = pressed == 3 ? merged_into_hull(chosen, hull_vertices) : merged_into_mesh(chosen);
        merged ? replace_selected(context, subject, "Merge parts", false, {*merged})
               : context.notices.tell(Notice::Level::error, merged.error().message);
    }
    if (pressed == 5) selected_.clear();
    region_panel(context, FitSubject::of(context.document), hull_vertices);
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
