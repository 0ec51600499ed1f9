#pragma once

#include "core/batch/batch_fit.hpp"
#include "core/batch/model_list.hpp"
#include "core/batch/review.hpp"

namespace hitlab {

inline constexpr std::string_view summary_file_name = "summary.csv";
inline constexpr std::string_view sheet_file_name = "sheet.png";

struct BatchOptions {
    Reuse reuse = Reuse::if_it_holds;
    /// Folders whose stores are read, besides those of the output and of the models. Among equal fits, theirs win.
    std::vector<Path> stores;
    /// If it is cancelled, the batch fails, and keeps what it has done for the next.
    Progress* progress = nullptr;
    /// Called after each model, with how many there are in all.
    std::function<void(const BatchRow&, std::size_t)> report;
};

struct BatchResult {
    std::vector<BatchRow> rows;
    /// Those that are about no one model.
    std::vector<std::string> warnings;
    /// The folder's files that have no row, as FileList has them.
    std::vector<Path> left_out;
    std::size_t other_files = 0;
};

/// fit_folder(), with all that it has to say. It writes nothing into `folder`, unless that is `out_folder` too.
Result<BatchResult> run_batch(const Path& folder, const Path& out_folder, const FitRecipe& recipe,
                              const BatchOptions& options = {});

/// Exports the collider files below `folder`, or else the fits that it stores. It fits nothing.
Result<BatchResult> export_folder(const Path& folder, const Path& out_folder, const ExportFormat& format,
                                  const ExportOptions& export_options, const BatchOptions& options = {});

}  // namespace hitlab
