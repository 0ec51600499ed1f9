#pragma once

#include "core/batch/batch_fit.hpp"

namespace hitlab::cli {

/// What `fit` does with a folder.
Result<> run_fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe);

}  // namespace hitlab::cli
