#pragma once

#include <deque>

#include "core/io/files.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/stage.hpp"

namespace hitlab {

/// The open scene with its selection and its history. Every change goes through edit(), so every change can be undone.
class Document {
public:
    /// Starts afresh with another scene. `path` is empty for one that has no file of its own yet.
    void open(Stage stage, Path path = {});

    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] const Scene& scene() const { return stage_.scene(); }
    [[nodiscard]] const SceneNotes& notes() const { return scene().notes; }
    [[nodiscard]] const Path& path() const { return path_; }
    /// It rises whenever another scene is opened.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }
    /// It rises whenever an object changes.
    [[nodiscard]] std::uint64_t object_changes() const { return object_changes_; }
    /// It rises whenever an object changes, or is shown in another pose.
    [[nodiscard]] std::uint64_t revision() const { return object_changes_ + pose_changes_; }

    /// Edits with the same label become one step until end_gesture(), so a whole drag is undone at once.
    /// One that a scene file could not hold is refused: it changes nothing, and returns false.
    bool edit(std::string label, ObjectChanges changes);
    bool edit(std::string label, SceneNotes notes);
    bool edit_each(std::string label, std::span<const ObjectId> ids, const std::function<void(Object&)>& change);
    /// Why an edit was refused since the last call, if one was.
    Result<> take_refusal() { return std::exchange(refusal_, {}); }
    /// The current version of each model file that the scene uses, or has used.
    [[nodiscard]] const AssetStore& assets() const { return assets_; }
    /// A file has changed on disk. Its objects follow it, now and whenever undo or redo brings one back. That is no
    /// step in the history, and leaves the document saved. Returns what to tell the user.
    std::vector<std::string> take_version(const AssetSource& file, const AssetStore::Version& version);
    /// The same for the versions that an edit has brought into the scene.
    std::vector<std::string> take_versions_in_use();
    /// See Stage::show. A pose is no edit: the scene and its history know nothing of it.
    void show_pose(const Poses& poses);
    /// See Stage::show_time. Nor is that.
    void show_time(double seconds);
    void end_gesture() { in_gesture_ = false; }

    /// Empty if there is nothing to undo or redo.
    [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
    [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }
    void undo() { step(undo_, redo_); }
    void redo() { step(redo_, undo_); }

    /// Tells apart the states that the history passes through.
    [[nodiscard]] std::uint64_t state() const { return state_; }
    [[nodiscard]] bool has_unsaved_changes() const { return state_ != saved_state_; }
    /// `state` is the one that was saved, which edits may have left since.
    void mark_saved(Path path, std::uint64_t state);
    void mark_unsaved() { saved_state_ = ~std::uint64_t{0}; }

    /// In the order of selecting.
    [[nodiscard]] const std::vector<ObjectId>& selection() const { return selection_; }
    /// The last one selected, or no_object.
    [[nodiscard]] ObjectId active() const { return selection_.empty() ? no_object : selection_.back(); }
    [[nodiscard]] bool is_selected(ObjectId id) const { return id < is_selected_.size() && is_selected_[id]; }
    /// Ids of objects that do not exist are left out.
    void select(const std::vector<ObjectId>& ids);
    void toggle_selected(ObjectId id);

private:
    /// What takes the document back to an earlier or a later state.
    struct Step {
        std::string label;
        Stage::Edit edit;
        std::optional<SceneNotes> notes;
        std::uint64_t state = 0;
    };

    bool admits(std::string_view label, const Result<>& check);
    Step apply(Step step);
    void record(Step step);
    void step(std::deque<Step>& from, std::deque<Step>& to);
    std::vector<std::string> follow_files();

    Stage stage_;
    AssetStore assets_;
    /// Whether a step of the history may hold an older version of a file.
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
