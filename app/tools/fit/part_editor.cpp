#include "app/tools/fit/part_editor.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Returns the visible meshes that reach into a collider, in its coordinates, or null if there are none. In a Godot
/// scene, a collider and its mesh are on different nodes.
ColliderPtr meshes_around(const Stage& stage, const FitSubject& subject) {
    constexpr std::size_t max_triangles = 500'000;
    const Aabb box = subject.local_bounds().transformed(subject.to_world);
    Mesh all;
    for (ObjectId id = 0; id < stage.placements().size() && all.triangles.size() < max_triangles; ++id) {
        const Asset* model = stage.placements()[id].model;
        if (model && box.overlaps(model->bounds().transformed(stage.world_transform(id))))
            all.append(model->model().mesh, subject.to_world.inverse() * stage.world_transform(id));
    }
    return all.triangles.empty() ? nullptr : make_collider({MeshShape(std::move(all))});
}

}  // namespace

void PartEditor::follow(const FitSubject& subject) {
    if (collider_ == subject.collider && object_ == subject.id) return;
    // Undoing a move gives the same parts in other places, which keeps the selection.
    const bool are_same_parts = object_ == subject.id && collider_ && subject.has_parts() &&
                                std::ranges::equal(collider_->parts(), subject.collider->parts(), {}, type_of, type_of);
    if (!are_same_parts) selected_.clear();
    if (object_ != subject.id) {
        surface_.reset();
        set_gesture(std::nullopt);
    }
    handles_.release();
    object_ = subject.id;
    collider_ = subject.collider;
}

std::set<std::size_t> PartEditor::selected(ObjectId id, const ColliderPtr& collider) const {
    return id == object_ && collider == collider_ ? selected_ : std::set<std::size_t>();
}

void PartEditor::select(ObjectId id, const ColliderPtr& collider, std::size_t part, bool adds) {
    assert(collider && part < collider->parts().size());
    follow({.id = id, .collider = collider});
    if (!adds) selected_.clear();
    if (selected_.erase(part) == 0) selected_.insert(part);
}

void PartEditor::deselect() {
    selected_.clear();
    handles_.release();
    set_gesture(std::nullopt);
}

void PartEditor::set_gesture(std::optional<GestureKind> kind) {
    gesture_kind_ = kind;
    gesture_ = kind ? make_gesture(*kind) : nullptr;
}

void PartEditor::set_locks(const Context& context, const FitSubject& subject, const std::set<std::size_t>& parts,
                           bool locks) {
    PartSet set{subject.collider->parts(), selected(subject.id, subject.collider)};
    for (const std::size_t index : parts) set.parts[index].is_locked = locks;
    follow(subject);
    commit(context, subject, locks ? "Lock parts" : "Unlock parts", set);
}

PartSet PartEditor::part_set(const FitSubject& subject) const {
    // The first new part replaces the model's own mesh.
    if (!subject.has_parts()) return {};
    return {subject.collider->parts(), selected(subject.id, subject.collider)};
}

Symmetry PartEditor::mirror(const FitSubject& subject) const {
    // Without a model the middle is the origin, which the parts do not move.
    return {mirror_axis_.value_or(0), subject.model ? subject.model->bounds().center() : Vec3(0),
            subject.pose ? subject.model->rig().get() : nullptr};
}

std::optional<Symmetry> PartEditor::symmetry(const FitSubject& subject) const {
    return mirror_axis_ ? std::optional(mirror(subject)) : std::nullopt;
}

ShapeChoice PartEditor::shape_choice(const FitSubject& subject) const {
    ShapeChoice choice{.hull_vertices = hull_vertices};
    if (subject.pose) choice.types = {ShapeType::capsule, ShapeType::box, ShapeType::sphere};
    if (new_type_) choice.types = {*new_type_};
    return choice;
}

const WorkSurface* PartEditor::surface(const Context& context, const FitSubject& subject) {
    const ColliderPtr wanted = subject.model ? context.stage().surface_of(subject.id)
                               : surface_    ? surface_->surface()
                                             : meshes_around(context.stage(), subject);
    if (!wanted) return nullptr;
    if (!surface_ || surface_->surface() != wanted) surface_.emplace(wanted);
    return &*surface_;
}

void PartEditor::commit(const Context& context, const FitSubject& subject, const char* label, const PartSet& set) {
    if (std::ssize(set.parts) > limits::collider_parts)
        return context.notices.tell(
            Notice::Level::error, fmt::format("A collider has at most {} parts.", with_commas(limits::collider_parts)));
    const ColliderPtr made = collider_of(set.parts);
    subject.set_collider(context, label, made);
    if (context.scene()[subject.id].collider.shape != made) return;
    object_ = subject.id;
    collider_ = made;
    selected_ = set.selected;
}

void PartEditor::apply(const Context& context, const FitSubject& subject, const char* label,
                       std::vector<PartChange> changes) {
    if (!changes.empty())
        commit(context, subject, label, changed(part_set(subject), std::move(changes), symmetry(subject)));
}

void PartEditor::reshape_selected(const Context& context, const FitSubject& subject, const char* label,
                                  const std::function<Result<Shape>(const Shape&)>& reshape) {
    std::vector<PartChange> changes;
    for (const std::size_t index : selected_) {
        const Result<Shape> shape = reshape(subject.posed_shape(index));
        context.notices.succeeded(shape);
        changes.push_back({index, {shape ? subject.reshaped(index, *shape) : subject.collider->parts()[index]}});
    }
    apply(context, subject, label, std::move(changes));
}

void PartEditor::take_outcome(const Context& context, const FitSubject& subject,
                              const Result<PartGesture::Outcome>& outcome) {
    if (!context.notices.succeeded(outcome)) return;
    PartChange change{outcome->replaced};
    for (const Shape& shape : outcome->shapes) {
        if (outcome->replaced) {
            Part& half = change.parts.emplace_back(subject.reshaped(*outcome->replaced, shape));
            if (change.parts.size() > 1 && !half.name.empty()) half.name += " 2";
        } else if (!subject.pose) {
            change.parts.push_back({shape, outcome->name});
        } else if (outcome->name.empty()) {
            change.parts.push_back(hitbox_at(*subject.model->rig(), *subject.pose, shape));
        } else {
            change.parts.push_back(on_other_bone(*subject.model->rig(), *subject.pose, {shape}, outcome->name));
        }
    }
    for (Part& part : change.parts) {
        if (subject.pose && !outcome->replaced)
            part.zone = zone_for(subject.model->rig(), part.bone, named_parts(subject.collider));
    }
    apply(context, subject, outcome->replaced ? "Split part" : "Add part", {change});
    if (outcome->replaced) set_gesture(std::nullopt);
}

void PartEditor::wrap_group(const Context& context, const FitSubject& subject, int group) {
    assert(subject.model && !subject.pose);
    follow(subject);
    const Model& model = subject.model->model();
    take_outcome(
        context, subject,
        wrapped(compacted(model.group_mesh(group)).vertices, shape_choice(subject)).map([&](const Shape& shape) {
            return PartGesture::Outcome{std::nullopt, {shape}, model.groups[group]};
        }));
}

void PartEditor::delete_selected(const Context& context, const FitSubject& subject) {
    std::vector<PartChange> changes;
    for (const std::size_t index : selected_) {
        if (!subject.collider->parts()[index].is_locked) changes.push_back({index});
    }
    if (changes.size() < selected_.size()) context.notices.tell(Notice::Level::warning, "Unlock a part to delete it.");
    apply(context, subject, "Delete parts", std::move(changes));
}

void PartEditor::duplicate_selected(const Context& context, const FitSubject& subject) {
    std::vector<PartChange> changes;
    for (const std::size_t index : selected_) changes.push_back({std::nullopt, {subject.collider->parts()[index]}});
    apply(context, subject, "Duplicate parts", std::move(changes));
}

void PartEditor::merge_selected(const Context& context, const FitSubject& subject, bool as_mesh) {
    std::vector<Shape> shapes;
    std::vector<PartChange> changes;
    for (const std::size_t index : selected_) {
        shapes.push_back(subject.posed_shape(index));
        changes.push_back({index});
    }
    const Shape all = merged_into_mesh(shapes);
    ShapeChoice choice = shape_choice(subject);
    if (new_type_) choice = {.hull_vertices = hull_vertices};
    const Result<Shape> merged = as_mesh ? all : wrapped(surface_mesh(all).vertices, choice);
    if (!context.notices.succeeded(merged)) return;
    changes[0].parts = {subject.reshaped(*selected_.begin(), *merged)};
    apply(context, subject, "Merge parts", std::move(changes));
}

void PartEditor::take_keys(Context& context, const FitSubject& subject) {
    follow(subject);
    if (ImGui::IsAnyMouseDown()) return;
    const auto takes = [&](const KeyPress& key) { return std::erase(context.keys, key) > 0; };
    if (gesture_ && takes({'\x1b'})) set_gesture(std::nullopt);
    if (selected_.empty()) return;
    if (takes({'\x7f'})) return delete_selected(context, subject);
    if (takes({'d', true})) return duplicate_selected(context, subject);
    if (takes({'\x1b'})) return selected_.clear();
    if (!takes({'f'})) return;
    Aabb box;
    for (const std::size_t index : selected_)
        box.grow(bounds(subject.posed_shape(index)).transformed(subject.to_world));
    context.viewpoint.frame(box.inflated(0.15 * box.diagonal()));
}

bool PartEditor::click_part(const Context& context, const FitSubject& subject) {
    const Pointer& pointer = context.pointer;
    std::vector<Hit> hits = parts_along(subject, pointer.ray);
    // The click belongs to another object if that is in front of the part, and is not the mesh that it stands for.
    if (const std::optional<Hit> seen = context.surface_under_pointer();
        seen && seen->object != subject.id && subject.model && !context.viewpoint.x_ray)
        std::erase_if(hits, [&](const Hit& hit) {
            return seen->distance < distance(pointer.ray.origin, subject.to_world(hit.point));
        });
    const bool adds = pointer.shift || pointer.control;
    if (hits.empty()) {
        if (!adds) selected_.clear();
        return false;
    }
    // Another click on the selected part goes on to the one behind it.
    std::size_t next = 0;
    for (std::size_t i = 0; !adds && selected_.size() == 1 && i < hits.size(); ++i) {
        if (selected_.contains(hits[i].object)) next = (i + 1) % hits.size();
    }
    select(subject.id, subject.collider, hits[next].object, adds);
    return true;
}

bool PartEditor::input(Context& context, const FitSubject& subject) {
    follow(subject);
    handles_.controls.take_keys(context);
    if (subject.id == no_object || !std::isnormal(determinant(subject.to_world.linear))) return false;

    const bool was_held = handles_.is_held();
    if (gesture_kind_ != GestureKind::split && !(gesture_ && gesture_->is_dragging())) {
        const PartHandles::Options options{[&] { return snaps_ ? surface(context, subject) : nullptr; },
                                           symmetry(subject)};
        if (const std::optional<PartSet> dragged = handles_.update(context, subject, part_set(subject), options))
            commit(context, subject, "Change part", *dragged);
    }
    // A click on a handle is a click on the parts there.
    if (handles_.is_held() || (was_held && !context.pointer.clicked)) return true;
    if (!gesture_) return context.pointer.clicked && click_part(context, subject);

    const WorkSurface* const model = surface(context, subject);
    if (!model) {
        set_gesture(std::nullopt);
        context.notices.tell(Notice::Level::warning, "There is no model here to place a part on.");
        return false;
    }
    const auto outcome = gesture_->update({context, subject, *model, shape_choice(subject), snaps_});
    const bool has_mouse = gesture_->is_dragging();
    if (outcome) take_outcome(context, subject, *outcome);
    return has_mouse || context.pointer.clicked;
}

const char* PartEditor::hint(const FitSubject& subject) const {
    if (handles_.is_held() || handles_.is_on_a_face())
        return snaps_ ? "It snaps to the model. Hold Shift to move freely, or Ctrl for even steps."
                      : "Hold Ctrl for even steps.";
    if (gesture_) return gesture_->hint();
    if (selected(subject.id, subject.collider).empty()) return nullptr;
    return "Drag a handle. W moves, E rotates, R resizes. Shift-click selects more parts.";
}

void PartEditor::draw(Sketch& sketch, const FitSubject& subject) const {
    if (subject.id != object_ || subject.collider != collider_ || subject.id == no_object) return;
    if (gesture_) gesture_->draw(sketch, subject);
    if (gesture_kind_ != GestureKind::split) handles_.draw(sketch, subject, part_set(subject));
    for (std::size_t i = 0; subject.has_parts() && i < subject.collider->parts().size(); ++i) {
        if (subject.collider->parts()[i].is_locked)
            sketch.label(subject.to_world(bounds(subject.posed_shape(i)).center()), "locked", palette::muted, 10);
    }
    if (!mirror_axis_ || subject.local_bounds().empty()) return;
    // The mirror is drawn as a frame around the model.
    const Aabb box = subject.local_bounds().inflated(0.03 * subject.local_bounds().diagonal());
    std::vector<Vec3> frame;
    for (const Vec2& corner : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1), Vec2(0, 0)}) {
        Vec3 share(0);
        share[(*mirror_axis_ + 1) % 3] = corner.x;
        share[(*mirror_axis_ + 2) % 3] = corner.y;
        Vec3 point = mix(box.min, box.max, share);
        point[*mirror_axis_] = mirror(subject).middle[*mirror_axis_];
        frame.push_back(subject.to_world(point));
    }
    sketch.path(frame, {faded(palette::axes[*mirror_axis_], 0.7), 1.2});
}

}  // namespace hitlab
