#pragma once

#include "core/fit/report_card.hpp"
#include "core/ops/batch/fit_store.hpp"
#include "core/view/paint/sheet.hpp"

// One model of a folder, as the window's review and the batch command both see it.

namespace hitlab::ops {

/// For words that say that something failed, which the red of hits is too dark for.
inline constexpr Color failure_color = rgb(0xff7b7d);

/// When a stored fit is used.
enum class Reuse : std::uint8_t {
    if_it_holds,  ///< If it was made for the same triangles, and was chosen or has the default settings.
    never,        ///< Not even a choice, though that stays stored.
    only,         ///< With any settings. Nothing is fitted.
};

struct ReviewOptions {
    /// For models without a choice of their own.
    FitSettings defaults;
    /// Whether colliders that are fitted for shots get the contact checks too.
    bool checks_all = false;
    /// The thumbnail's size, and its pixels to the point.
    glm::ivec2 picture_points = sheet_picture_points;
    double picture_scale = 1;
    Reuse reuse = Reuse::if_it_holds;
    /// The format that new fits are made for, or null. It is no setting of the fit, so that a format with cylinders and
    /// one without share their fits.
    const ExportFormat* format = nullptr;
};

struct ModelReview {
    Path model;  ///< Relative to its folder.
    /// Why it has no collider; empty if it has one, or is still waiting.
    std::string problem;
    StoredFit fit;
    /// Whether `fit` was made or changed just now, and so is yet to be stored.
    bool is_new = false;
    std::optional<ReportCard> card;
    /// Of the model, in metres.
    double longest_side = 0, default_gap = 0;
    bool looks_like_millimetres = false;
    std::vector<std::string> warnings;
    ImagePtr picture;
    /// Let go of it when it has been used: a folder's models need not fit into memory together.
    AssetPtr asset;

    [[nodiscard]] bool is_waiting() const { return problem.empty() && !fit.result.collider; }
    /// Whether it fails a check, or misses the goal of its fit.
    [[nodiscard]] bool falls_short() const;
    /// Sorted by it, those that could not be fitted come first, then those that fall short, and last those that wait.
    [[nodiscard]] int rank() const;
    [[nodiscard]] SheetTile tile() const;
};

/// Reads a model, and fits it unless the store has a fit that holds. A collider that was placed by hand is never
/// replaced: if its model has changed, it only loses its acceptance. A cancelled fit is a problem, and never a result.
ModelReview review_model(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                         Progress* progress = nullptr);

/// "20 models: 2 fall short, 5 accepted".
std::string review_summary(std::span<const ModelReview> models);

}  // namespace hitlab::ops
