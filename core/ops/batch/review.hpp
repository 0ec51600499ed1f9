#pragma once

#include "core/fit/report_card.hpp"
#include "core/ops/batch/fit_store.hpp"
#include "core/view/paint/sheet.hpp"

// Reviews one model of a folder. The window's review and the batch command share this code.

namespace hitlab::ops {

/// The colour of failure text. The red of hits is too dark for text.
inline constexpr Color failure_color = rgb(0xff7b7d);

enum class Reuse : std::uint8_t {
    if_valid,  ///< Reuse a fit of the same triangles that the user chose or that has the default settings.
    never,     ///< Refit all but parts that were placed by hand. Other choices are ignored, but stay stored.
    only,      ///< Reuse a fit with any settings, and fit nothing.
};

struct ReviewOptions {
    /// The settings for models that have no choice of their own.
    FitSettings defaults;
    /// Whether colliders that are fitted for shots get the contact checks too.
    bool checks_all = false;
    /// The thumbnail's size in points, and its pixels per point.
    glm::ivec2 picture_points = sheet_picture_points;
    double picture_scale = 1;
    Reuse reuse = Reuse::if_valid;
    /// The export that new fits are made for. It is not in FitSettings, so that formats share their fits.
    ExportSettings to;
    /// The choices that a renamed model may find its own among, from choices_among(). It may be null.
    std::shared_ptr<const std::vector<StoreEntry>> choices;
    /// Called with each doubt about the model, before it is fitted.
    std::function<void(const Path& model, const Doubt&)> on_doubt;
};

struct ModelReview {
    Path model;  ///< Relative to its folder.
    /// Why the model has no collider. It is empty if the model has one or is still waiting.
    std::string problem;
    StoredFit fit;
    /// Whether `fit` was made or changed just now, and so is yet to be stored.
    bool is_new = false;
    std::optional<ReportCard> card;
    /// While the card fails for a step to another tile of the kit, this is the report without that.
    std::optional<ContactReport> alone;
    /// The model's longest side and default max gap, in metres.
    double longest_side = 0, default_gap = 0;
    std::vector<Doubt> doubts;
    /// The fingerprint of the model as it is now.
    std::string geometry;
    /// Whether its triangles differ from those of its stored fit.
    bool has_changed = false;
    /// The name under which its stored fit is damaged, if that is the problem.
    Path damaged;
    /// The choice that it had under an earlier name. The caller stores it with FitStore::move().
    std::optional<MovedFit> moved;
    std::vector<std::string> warnings;
    ImagePtr picture;
    /// Reset this after use, because a folder's models may not all fit in memory.
    AssetPtr asset;

    [[nodiscard]] bool is_waiting() const { return problem.empty() && !fit.result.collider; }
    /// Returns whether its parts were placed by hand on other triangles, and fail the checks on these. They are not
    /// exported until the user accepts them.
    [[nodiscard]] bool is_outdated() const { return fit.is_by_hand && has_changed && fit.geometry != geometry; }
    /// Returns a short question for the first doubt, such as "Millimetres?", or an empty string.
    [[nodiscard]] std::string_view doubt_label() const;
    /// Returns whether the collider fails a check or misses the goal of its fit.
    [[nodiscard]] bool falls_short() const;
    /// Returns a sort key: models that could not be fitted come first, then those that fall short, and waiting ones
    /// last.
    [[nodiscard]] int rank() const;
    [[nodiscard]] SheetTile tile() const;
};

/// Returns the entries that are choices of the user, or are damaged and so may be.
std::shared_ptr<const std::vector<StoreEntry>> choices_among(std::vector<StoreEntry> entries);

/// Reads a model, and fits it unless the store has a valid fit. A hand-edited collider is never replaced: if its model
/// has changed, it only loses its acceptance. A cancelled fit sets `problem`, and gives no result.
ModelReview find_collider(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                          Progress* progress = nullptr);
/// Calls find_collider(), and adds the report card and the picture.
ModelReview review_model(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                         Progress* progress = nullptr);

/// Returns a line such as "20 models: 2 fall short, 5 are accepted".
std::string review_summary(std::span<const ModelReview> models);

}  // namespace hitlab::ops
