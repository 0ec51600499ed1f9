#pragma once

#include "core/convert/export.hpp"
#include "core/fit/goal.hpp"

namespace hitlab {

/// All that decides what is written for a model.
struct FitRecipe {
    ImportOptions import;
    FitOptions options;
    FitGoal goal;
    /// Null for a collider file.
    const ExportFormat* format = nullptr;
    ExportOptions export_options;
};

struct FittedFile {
    FitResult result;
    std::vector<std::string> warnings;
};

/// Loads, fits and writes. The file is written also if the goal was not met.
Result<FittedFile> fit_file(const Path& model, const Path& output, const FitRecipe& recipe,
                            Progress* progress = nullptr);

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
    /// Why it failed, or that it missed its goal.
    std::string problem;
    std::vector<std::string> warnings;
    /// Whether a review accepted it. It then has no problem, whatever it misses.
    bool is_accepted = false;
};

/// Fits every model below `folder` into the same place below `out_folder`, and writes summary.csv there, with the
/// worst first, and sheet.png. It goes on past a bad file. A model is not fitted again while its triangles and the
/// options of its fit are as before, nor if a review has settled its collider.
/// `report` is called after each model, with how many there are in all.
Result<std::vector<BatchRow>> fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe,
                                         const std::function<void(const BatchRow&, std::size_t)>& report = {});

}  // namespace hitlab
