#include "app/document/document.hpp"

namespace hitlab {

void Document::open(Stage stage, Path path) {
    const std::uint64_t generation = generation_ + 1;
    *this = {};
    generation_ = generation;
    stage_ = std::move(stage);
    path_ = std::move(path);
}

void Document::edit(std::string label, ObjectChanges changes) {
    if (!changes.empty()) record({std::move(label), {std::move(changes)}});
}

void Document::edit(std::string label, SceneNotes notes) {
    if (notes != this->notes()) record({std::move(label), {}, std::move(notes)});
}

void Document::edit_each(std::string label, std::span<const ObjectId> ids, const std::function<void(Object&)>& change) {
    ObjectChanges changes;
    for (const ObjectId id : ids) {
        Object object = scene()[id];
        change(object);
        if (object != scene()[id]) changes.emplace_back(id, std::move(object));
    }
    edit(std::move(label), std::move(changes));
}

void Document::refresh(ObjectChanges changes) {
    apply({.edit = {std::move(changes)}, .state = state_});
}

void Document::show_pose(const Poses& poses) {
    if (poses.empty() && !stage_.is_posed()) return;
    stage_.show(poses);
    ++pose_changes_;
}

Document::Step Document::apply(Step step) {
    if (step.notes) std::swap(*step.notes, stage_.notes());
    if (!step.edit.objects.empty() || !step.edit.removed.empty()) {
        step.edit = stage_.apply(std::move(step.edit));
        ++object_changes_;
        select(std::vector(selection_));
    }
    std::swap(step.state, state_);
    return step;
}

void Document::record(Step step) {
    step.state = ++last_state_;
    Step inverse = apply(std::move(step));
    redo_.clear();
    const auto id_of = &ObjectChanges::value_type::first;
    const bool continues = in_gesture_ && !undo_.empty() && undo_.back().label == inverse.label &&
                           undo_.back().notes.has_value() == inverse.notes.has_value() &&
                           undo_.back().edit.removed == inverse.edit.removed &&
                           std::ranges::equal(undo_.back().edit.objects, inverse.edit.objects, {}, id_of, id_of);
    if (!continues) undo_.push_back(std::move(inverse));
    in_gesture_ = true;
}

void Document::step(std::deque<Step>& from, std::deque<Step>& to) {
    if (from.empty()) return;
    to.push_back(apply(std::move(from.back())));
    from.pop_back();
    in_gesture_ = false;
}

void Document::mark_saved(Path path) {
    path_ = std::move(path);
    saved_state_ = state_;
}

void Document::select(const std::vector<ObjectId>& ids) {
    is_selected_.assign(scene().next_id(), false);
    selection_.clear();
    for (const ObjectId id : ids) {
        if (!scene().contains(id) || is_selected_[id]) continue;
        is_selected_[id] = true;
        selection_.push_back(id);
    }
}

void Document::toggle_selected(ObjectId id) {
    std::vector<ObjectId> ids = selection_;
    if (std::erase(ids, id) == 0) ids.push_back(id);
    select(ids);
}

}  // namespace hitlab
