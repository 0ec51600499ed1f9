#pragma once

#include "core/ops/batch/model_list.hpp"
#include "core/ops/batch/review.hpp"

namespace hitlab::ops {

struct BatchRow {
    enum class Status : std::uint8_t {
        fitted,
        unchanged,
        failed,
        exported,  ///< Written anew from a stored fit.
    };

    Path model, output;  ///< Relative to their folders.
    Status status = Status::failed;
    std::string kind;
    std::size_t parts = 0;
    Score score;
    double seconds = 0;
    /// Why it failed, or how it missed its goal.
    std::string problem;
    std::vector<std::string> warnings;
    /// Whether a review accepted it. It then has no problem, whatever it misses.
    bool is_accepted = false;
    /// Whether the model has changed since its last fit.
    bool has_changed = false;
    /// The model's earlier name, if a choice has followed it from there.
    Path renamed_from;
};

/// Fits every model below `folder` into the same place below `out_folder`, and writes summary.csv and sheet.png there.
/// It goes on past a bad file. A model is not fitted again while its triangles and its settings are as before, nor if
/// a review has settled its collider. The outputs for models that are gone are removed. Nothing is written into
/// `folder`, unless that is `out_folder` too.
struct BatchRequest {
    Path folder, out_folder;
    FitSettings settings;
    ExportSettings to;
    /// With Reuse::only it fits nothing, and exports the collider files below `folder`, or else the fits stored there.
    Reuse reuse = Reuse::if_valid;
    /// Folders whose stores are read, besides those of the output and of the models. Among equal fits, theirs win.
    std::vector<Path> stores;
    /// Called after each model, with the number of models.
    std::function<void(const BatchRow&, std::size_t)> on_row;
    /// Called before the work with what is about to be fitted again and why, and later with what is removed.
    std::function<void(const std::string&)> on_note;
    /// Called with each doubt about a model, before that model is fitted.
    std::function<void(const Path& model, const Doubt&)> on_doubt;
    /// With Reuse::only: whether to export a collider file even if its model has changed or is gone.
    bool is_forced = false;
    int threads = 0;

    [[nodiscard]] Result<> check() const {
        return FitRequest{.settings = settings, .to = to, .threads = threads}.check();
    }
};

/// Its warnings are those that concern no single model.
struct BatchReport : Report {
    std::vector<BatchRow> rows;
    /// The folder's files that have no row, as FileList has them.
    std::vector<Path> left_out;
    std::size_t other_files = 0;
    /// The outputs that were removed because their models are gone, relative to the output folder.
    std::vector<Path> removed;
    /// Empty if none were written.
    Path summary, sheet;

    [[nodiscard]] Json to_json() const;
};

/// Fills in the options that `table` was not given from those that an earlier batch or a review has stored, and returns
/// a sentence that names them, if there are any. `settings` is null for an export, which fits nothing.
Result<std::string> inherit_stored_options(const Path& folder, const Path& out_folder, FitSettings* settings,
                                           ExportSettings& to, const Options& table,
                                           std::vector<std::string>& warnings);

/// If `progress` is cancelled, the batch fails, and keeps what it has done for the next one.
Result<BatchReport> run(const BatchRequest& request, Progress* progress = nullptr);

}  // namespace hitlab::ops
