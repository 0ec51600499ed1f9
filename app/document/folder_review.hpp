#pragma once

#include <deque>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "core/ops/batch.hpp"

namespace hitlab {

/// The models of a folder with their colliders, which are fitted in the background, one after another. Each choice is
/// stored as it is made. Models are known by their index, which never changes.
class FolderReview {
public:
    /// What is found out about a folder before anything is fitted.
    struct Opened {
        Path models;
        ops::FileList list;
        ops::FitStore store;
        ops::FitSettings defaults;
    };
    /// `folder` holds models, or a batch's output for them. Choices are kept there, or if it cannot be written, below
    /// `spare_folder`. An `import` other than the default replaces the one that is stored.
    static Result<Opened> open(const Path& folder, const ImportOptions& import, const Path& spare_folder);

    /// Thumbnails are `picture_points` large, at `scale` pixels to the point.
    FolderReview(Opened opened, Jobs& jobs, Notices& notices, const glm::ivec2& picture_points, double scale);
    ~FolderReview();
    FolderReview(const FolderReview&) = delete;
    FolderReview& operator=(const FolderReview&) = delete;

    /// Call it every frame. It keeps the work going, also after its jobs were abandoned.
    void update();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] const std::vector<ops::ModelReview>& models() const { return models_; }
    /// Indices, with what fails first.
    [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
    /// Whether what a model shows is about to be replaced.
    [[nodiscard]] bool is_due(std::size_t index) const { return is_due_[index]; }
    [[nodiscard]] const ops::FitSettings& defaults() const { return options_.defaults; }
    [[nodiscard]] const ops::FitSettings& settings_of(std::size_t index) const;
    /// Cancel pauses the fitting.
    bool is_paused = false;

    /// Fits anew all models that have no choice of their own.
    void set_defaults(const ops::FitSettings& settings);
    /// Fits one model with settings of its own, or given none, with the folder's again.
    void change(std::size_t index, const std::optional<ops::FitSettings>& settings);
    /// Gives it a collider that was placed by hand.
    void keep(std::size_t index, const ColliderPtr& collider, const ops::FitSettings& settings, bool is_accepted);
    [[nodiscard]] bool can_accept(std::size_t index) const;
    void set_accepted(std::span<const std::size_t> indices, bool is_accepted);
    [[nodiscard]] bool can_undo() const { return !history_.empty(); }
    /// Takes back the last of those three, and returns a model that it was about.
    std::size_t undo();
    /// Only so many thumbnails are held. Call it for those in view, to have the missing ones painted again.
    void want_picture(std::size_t index);

    /// Writes every collider as the batch command would, with the stored choices.
    void export_all(const Path& out_folder, const ops::ExportSettings& to);
    [[nodiscard]] bool is_exporting() const;

private:
    using Earlier = std::vector<std::pair<std::size_t, ops::StoredFit>>;

    [[nodiscard]] std::string job_label(std::size_t index) const;
    void start(std::size_t index);
    void finish(std::size_t index, ops::ModelReview review);
    /// Stores a choice. False, with a notice, if that fails.
    bool choose(std::size_t index, ops::StoredFit fit);
    /// The same, and has the model looked at again at once.
    void choose_and_review(std::size_t index, ops::StoredFit fit);
    void sort();

    Jobs& jobs_;
    Notices& notices_;
    Path folder_;
    ops::FitStore store_;
    ops::ReviewOptions options_;
    std::vector<ops::ModelReview> models_;
    std::vector<std::size_t> order_;
    std::vector<bool> is_due_;
    /// Those that are due, of which the first is being worked on. Some may have been done out of turn.
    std::deque<std::size_t> queue_;
    /// Those that have a thumbnail, the oldest first.
    std::deque<std::size_t> pictured_;
    std::vector<Earlier> history_;
};

}  // namespace hitlab
