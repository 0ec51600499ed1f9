#pragma once

#include <deque>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "core/ops/batch.hpp"

namespace hitlab {

/// Fits the models of a folder in the background, one at a time, and stores each of the user's choices at once. A model
/// is identified by its index, which never changes.
class FolderReview {
public:
    /// A folder's model list, store and settings, read before anything is fitted.
    struct Opened {
        Path models;
        ops::FileList list;
        ops::FitStore store;
        ops::FitSettings defaults;
        /// Why the stored settings cannot be read, if they are damaged.
        std::string settings_problem;
        std::shared_ptr<const std::vector<ops::StoreEntry>> choices;
    };
    /// `folder` holds models, or a batch's output for them. Choices are stored there, or below `spare_folder` if it is
    /// read-only. An `import` other than the default replaces the stored one.
    static Result<Opened> open(const Path& folder, const ImportOptions& import, const Path& spare_folder);

    /// `picture_points` is the thumbnail size in points, and `scale` is pixels per point.
    FolderReview(Opened opened, Jobs& jobs, Notices& notices, const glm::ivec2& picture_points, double scale);
    ~FolderReview();
    FolderReview(const FolderReview&) = delete;
    FolderReview& operator=(const FolderReview&) = delete;

    /// Starts the next fit, even if earlier jobs were abandoned. Call it every frame.
    void update();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] const std::vector<ops::ModelReview>& models() const { return models_; }
    /// Returns the model indices, failures first.
    [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
    /// Returns whether a model is queued to be fitted or checked again.
    [[nodiscard]] bool is_due(std::size_t index) const { return is_due_[index]; }
    [[nodiscard]] const ops::FitSettings& defaults() const { return options_.defaults; }
    [[nodiscard]] const ops::FitSettings& settings_of(std::size_t index) const;
    /// Cancelling a job sets this, which pauses the fitting.
    bool is_paused = false;

    /// Returns why the stored settings cannot be read. Nothing is fitted or exported until this is empty.
    [[nodiscard]] const std::string& settings_problem() const { return settings_problem_; }
    /// Reads damaged settings again. With `discards`, they are first set aside as .bak.
    void retry_settings(bool discards);
    /// Reads a model's damaged stored fit again. With `discards`, it is first set aside as .bak.
    void retry(std::size_t index, bool discards);

    /// Sets the folder's settings, and refits every model that has no choice of its own.
    void set_defaults(const ops::FitSettings& settings);
    /// Gives each model its own settings, as `edit` changes them, and refits it. Parts by hand stay, and are checked
    /// again.
    void change(std::span<const std::size_t> indices, const std::function<void(ops::FitSettings&)>& edit);
    /// Refits models, also those with parts by hand, with their own settings or with the folder's if there are none.
    void refit(std::span<const std::size_t> indices, const std::optional<ops::FitSettings>& settings);
    /// Gives a model a hand-edited collider.
    void keep(std::size_t index, const ColliderPtr& collider, const ops::FitSettings& settings, bool is_accepted);
    [[nodiscard]] bool can_accept(std::size_t index) const;
    void set_accepted(std::span<const std::size_t> indices, bool is_accepted);
    [[nodiscard]] bool can_undo() const { return !history_.empty(); }
    /// Undoes the last change(), refit(), keep() or set_accepted(), and returns a model that it affected.
    std::size_t undo();
    /// Queues a thumbnail to be repainted if it was evicted from the cache. Call it for each model in view.
    void want_picture(std::size_t index);

    /// Writes every collider as the batch command would, with the stored choices.
    void export_all(const Path& out_folder, const ops::ExportSettings& to);
    [[nodiscard]] bool is_exporting() const;

private:
    using Earlier = std::vector<std::pair<std::size_t, ops::StoredFit>>;

    [[nodiscard]] std::string job_label(std::size_t index) const;
    void start(std::size_t index);
    void finish(std::size_t index, ops::ModelReview review);
    /// Stores a choice. On failure, shows a notice and returns false.
    bool choose(std::size_t index, ops::StoredFit fit);
    /// Stores a choice, and reviews the model again at once.
    void choose_and_review(std::size_t index, ops::StoredFit fit);
    /// Replaces the fits of several models, as one undo step. A model that is waiting or damaged is passed over.
    void choose_each(std::span<const std::size_t> indices, const std::function<ops::StoredFit(std::size_t)>& fit_for);
    void sort();

    Jobs& jobs_;
    Notices& notices_;
    Path folder_;
    ops::FitStore store_;
    ops::ReviewOptions options_;
    std::string settings_problem_;
    std::vector<ops::ModelReview> models_;
    std::vector<std::size_t> order_;
    std::vector<bool> is_due_;
    /// The queued models; the first is in progress. Some may already have been done out of order.
    std::deque<std::size_t> queue_;
    /// The models that have a thumbnail, oldest first.
    std::deque<std::size_t> pictured_;
    std::vector<Earlier> history_;
};

}  // namespace hitlab
