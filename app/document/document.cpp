#include "app/document/document.hpp"

#include <unordered_set>

#include "core/base/limits.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/documents/scene_limits.hpp"

namespace hitlab {
namespace {

/// Keeps the hierarchy a tree when an undo step is applied after a reloaded file has added, removed or moved nodes. New
/// children of a removed object are removed too. An object whose parent is gone, or is now its descendant, becomes a
/// root.
void fit_to_scene(Stage::Edit& edit, const Scene& scene) {
    std::unordered_map<ObjectId, Object*> restored;
    for (auto& [id, object] : edit.objects) restored.emplace(id, &*object);
    std::unordered_set<ObjectId> removed(edit.removed.begin(), edit.removed.end());
    for (std::size_t i = 0; i < edit.removed.size(); ++i) {
        for (const ObjectId child : scene.children(edit.removed[i])) {
            if (!restored.contains(child) && removed.insert(child).second) edit.removed.push_back(child);
        }
    }

    const auto object_after = [&](ObjectId id) -> const Object* {
        if (const auto found = restored.find(id); found != restored.end()) return found->second;
        return scene.contains(id) && !removed.contains(id) ? &scene[id] : nullptr;
    };
    for (auto& [id, object] : edit.objects) {
        if (object->parent != no_object && !object_after(object->parent)) object->parent = no_object;
    }
    for (auto& [id, object] : edit.objects) {
        // A walk that reaches the depth limit is in another object's cycle, which that object will break.
        ObjectId above = object->parent;
        for (int step = 0; step <= limits::hierarchy_depth && above != no_object && above != id; ++step)
            above = object_after(above)->parent;
        if (above == id) object->parent = no_object;
    }
}

}  // namespace

void Document::open(Stage stage, Path path) {
    const std::uint64_t generation = generation_ + 1;
    *this = {};
    generation_ = generation;
    stage_ = std::move(stage);
    path_ = std::move(path);
    assets_.gather(scene());
}

bool Document::accepts(std::string_view label, const Result<>& check) {
    if (!check) refusal_ = fail("\"{}\" is refused: {}", label, check.error().message);
    return check.has_value();
}

bool Document::edit(std::string label, ObjectChanges changes) {
    if (changes.empty()) return true;
    if (!accepts(label, check_changes(scene(), changes))) return false;
    for (auto& [id, object] : changes) {
        if (object && scene().contains(id)) carry_annotations(scene()[id], *object);
    }
    record({std::move(label), {std::move(changes)}});
    return true;
}

bool Document::edit(std::string label, SceneNotes notes) {
    if (notes == this->notes()) return true;
    if (!accepts(label, check_notes(notes))) return false;
    carry_annotations(this->notes(), notes);
    record({std::move(label), {}, std::move(notes)});
    return true;
}

bool Document::edit_each(std::string label, std::span<const ObjectId> ids, const std::function<void(Object&)>& change) {
    ObjectChanges changes;
    for (const ObjectId id : ids) {
        Object object = scene()[id];
        change(object);
        if (object != scene()[id]) changes.emplace_back(id, std::move(object));
    }
    return edit(std::move(label), std::move(changes));
}

std::vector<std::string> Document::take_version(const AssetSource& file, const AssetStore::Version& version) {
    if (const SplitModelPtr earlier = assets_.find(file).split; earlier && version.split)
        stage_.notes() = with_game_setup(notes(), *version.split, earlier.get());
    assets_.put(file, version);
    has_outdated_steps_ = true;
    return follow_files();
}

std::vector<std::string> Document::take_versions_in_use() {
    assets_.gather(scene());
    return follow_files();
}

std::vector<std::string> Document::follow_files() {
    AssetUpdate update = assets_.update(scene());
    has_outdated_steps_ = has_outdated_steps_ || !update.changes.empty();
    apply({.edit = {std::move(update.changes)}, .state = state_});
    return std::move(update.reports);
}

void Document::show_pose(const Poses& poses) {
    if (poses.empty() && !stage_.is_posed()) return;
    stage_.show(poses);
    ++pose_changes_;
}

void Document::show_skeleton(ObjectId id, std::vector<Affine> nodes) {
    stage_.show_skeleton(id, std::move(nodes));
    ++pose_changes_;
}

void Document::show_time(double seconds) {
    if (seconds == stage_.time()) return;
    stage_.show_time(seconds);
    ++pose_changes_;
}

void Document::isolate(std::span<const ObjectId> ids) {
    stage_.isolate(ids);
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
    if (has_outdated_steps_) fit_to_scene(from.back().edit, scene());
    to.push_back(apply(std::move(from.back())));
    from.pop_back();
    if (has_outdated_steps_) follow_files();
    in_gesture_ = false;
}

void Document::mark_saved(Path path, std::uint64_t state) {
    path_ = std::move(path);
    saved_state_ = state;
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
