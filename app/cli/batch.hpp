#pragma once

#include "core/batch/batch_fit.hpp"

// What `fit` and `export` do when they are given a folder.

namespace hitlab::cli {

/// `refits` ignores all stored fits and choices.
Result<> run_fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe, bool refits = false);
Result<> run_export_folder(const Path& folder, const Path& out_folder, const ExportFormat& format,
                           const ExportOptions& options);

}  // namespace hitlab::cli
