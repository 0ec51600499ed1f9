#pragma once

#include <deque>

#include "core/io/files.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/stage.hpp"

namespace hitlab {

/// The open scene with its selection and undo history. Every change goes through edit(), so every change can be undone.
class Document {
public:
    /// Replaces the scene and clears the history. `path` is empty for a scene that has no file yet.
    void open(Stage stage, Path path = {});

    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] const Scene& scene() const { return stage_.scene(); }
    [[nodiscard]] const SceneNotes& notes() const { return scene().notes; }
    [[nodiscard]] const Path& path() const { return path_; }
    /// Increases whenever another scene is opened.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }
    [[nodiscard]] std::uint64_t object_changes() const { return object_changes_; }
    /// Increases whenever an object or its displayed pose changes.
    [[nodiscard]] std::uint64_t revision() const { return object_changes_ + pose_changes_; }

    /// Edits with the same label merge into one undo step until end_gesture(), so a whole drag is undone at once. An
    /// edit that a scene file could not store is refused: it changes nothing and returns false.
    bool edit(std::string label, ObjectChanges changes);
    bool edit(std::string label, SceneNotes notes);
    bool edit_each(std::string label, std::span<const ObjectId> ids, const std::function<void(Object&)>& change);
    /// Returns and clears the error of the last refused edit, if there is one.
    Result<> take_refusal() { return std::exchange(refusal_, {}); }
    /// Returns the current version of each model file that the scene uses or has used.
    [[nodiscard]] const AssetStore& assets() const { return assets_; }
    /// Updates the objects of a file that changed on disk, now and whenever undo or redo restores one. This adds no
    /// undo step and does not mark the document unsaved. Returns messages for the user.
    std::vector<std::string> take_version(const AssetSource& file, const AssetStore::Version& version);
    /// Like take_version(), for the file versions that an edit has brought into the scene.
    std::vector<std::string> take_versions_in_use();
    /// See Stage::show. A pose is not an edit: it changes neither the scene nor the history.
    void show_pose(const Poses& poses);
    /// See Stage::show_time. The time is not an edit either.
    void show_time(double seconds);
    /// See Stage::show_skeleton.
    void show_skeleton(ObjectId id, std::vector<Affine> nodes);
    /// See Stage::isolate. That is no edit either.
    void isolate(std::span<const ObjectId> ids);
    void end_gesture() { in_gesture_ = false; }

    /// These return an empty string if there is nothing to undo or redo.
    [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
    [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }
    void undo() { step(undo_, redo_); }
    void redo() { step(redo_, undo_); }

    /// Returns an id of the current state in the undo history.
    [[nodiscard]] std::uint64_t state() const { return state_; }
    [[nodiscard]] bool has_unsaved_changes() const { return state_ != saved_state_; }
    /// `state` is the state that was saved. The document may have been edited since.
    void mark_saved(Path path, std::uint64_t state);
    void mark_unsaved() { saved_state_ = ~std::uint64_t{0}; }

    /// Returns the selected objects in the order they were selected.
    [[nodiscard]] const std::vector<ObjectId>& selection() const { return selection_; }
    /// Returns the object that was selected last, or no_object.
    [[nodiscard]] ObjectId active() const { return selection_.empty() ? no_object : selection_.back(); }
    [[nodiscard]] bool is_selected(ObjectId id) const { return id < is_selected_.size() && is_selected_[id]; }
    /// Replaces the selection. Ids of objects that do not exist are ignored.
    void select(const std::vector<ObjectId>& ids);
    void toggle_selected(ObjectId id);

private:
    struct Step {
        std::string label;
        Stage::Edit edit;
        std::optional<SceneNotes> notes;
        std::uint64_t state = 0;
    };

    bool accepts(std::string_view label, const Result<>& check);
    Step apply(Step step);
    void record(Step step);
    void step(std::deque<Step>& from, std::deque<Step>& to);
    std::vector<std::string> follow_files();

    Stage stage_;
    AssetStore assets_;
    /// Whether an undo step may hold an older version of a file.
    bool has_outdated_steps_ = false;
    Path path_;
    std::deque<Step> undo_, redo_;
    std::vector<ObjectId> selection_;
    std::vector<bool> is_selected_;
    std::uint64_t generation_ = 0, object_changes_ = 0, pose_changes_ = 0;
    std::uint64_t state_ = 0, saved_state_ = 0, last_state_ = 0;
    bool in_gesture_ = false;
    Result<> refusal_;
};

}  // namespace hitlab
