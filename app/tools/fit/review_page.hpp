#pragma once

#include <set>

#include "app/document/fitter.hpp"
#include "app/document/folder_review.hpp"
#include "app/tools/fit/subject.hpp"
#include "app/tools/tool.hpp"
#include "render/renderer.hpp"

namespace hitlab {

/// Draws a review's thumbnails in a grid, with one or more selected.
class TileGrid {
public:
    /// Five of these fit across a window of 1280 points.
    static constexpr glm::ivec2 picture_points{180, 140};

    /// Fills the current window. Returns whether the selected tile was double-clicked.
    bool draw(FolderReview& review);
    void take_keys(const Context& context, const FolderReview& review);

    /// Returns the active model, which is the first in the order until select() is called.
    [[nodiscard]] std::size_t selected(const FolderReview& review) const;
    /// Returns the selected models that the search shows, or else the active one.
    [[nodiscard]] std::vector<std::size_t> selection(const FolderReview& review) const;
    /// Selects only this model, and keeps it scrolled into view when the order changes.
    void select(std::size_t index) {
        selected_ = index;
        also_selected_.clear();
    }
    /// Returns the models that match the search, in the review's order.
    [[nodiscard]] std::vector<std::size_t> shown(const FolderReview& review) const;

    /// Only models with all of these words in their name, their parts or their verdict are shown.
    std::string search;

private:
    struct Uploaded {
        ImagePtr image;
        std::unique_ptr<GpuPicture> copy;
    };

    bool draw_tile(FolderReview& review, std::size_t index);
    void click(const FolderReview& review, std::size_t index);
    unsigned texture_of(const ImagePtr& image);

    std::optional<std::size_t> selected_;
    std::set<std::size_t> also_selected_;
    /// The selected model and its place in the order, when it was last brought into view.
    std::pair<std::size_t, std::ptrdiff_t> revealed_;
    std::ptrdiff_t columns_ = 1;
    /// The textures that this frame and the previous frame have drawn.
    std::map<const Image*, Uploaded> shown_, shown_before_;
};

/// Shows a folder's review as a sheet of thumbnails that fills the window, and opens single models in the viewport.
class ReviewPage {
public:
    /// `show` opens a scene under a title, in place of the document's.
    explicit ReviewPage(std::function<void(Stage, std::string)> show) : show_(std::move(show)) {}

    void open(Context& context, const Path& folder, const ImportOptions& import);
    /// Call it every frame.
    void update();
    [[nodiscard]] bool is_shown(const Context& context) const;
    void take_keys(Context& context);
    void draw(Context& context, const Rect& area);

    /// A model that was opened from the sheet. It is valid while the document shows that model.
    struct Visit {
        std::size_t index = 0;
        std::uint64_t generation = 0;
        FitSubject subject;
        ops::FitSettings settings;
        /// Whether `settings` produced the collider, so that it has not been edited by hand.
        bool is_fitted = false;
        /// The check that was clicked to open the model, if any.
        std::string check;
    };
    [[nodiscard]] const Visit* visit(const Context& context) const;
    /// Draws the buttons that return to the sheet. The fitter has what the collider is being checked with.
    void visit_bar(Context& context, const Fitter& fitter);
    /// Draws the button that asks for a folder, or returns to the open review.
    void entry_button(Context& context);

private:
    void draw_header();
    void draw_model_panel(Context& context, std::size_t index);
    void draw_damage(std::size_t index);
    void draw_model_settings(std::size_t index);
    void draw_selection_panel(std::span<const std::size_t> indices);
    /// Draws the shapes, the body and the names to leave out, as the first of the models has them.
    void draw_shared_settings(std::span<const std::size_t> indices);
    void draw_undo_row(std::span<const std::size_t> indices);
    void draw_folder_panel(Context& context);
    void export_button(Context& context);
    void accept_and_advance(std::size_t index);
    void begin_visit(Context& context, std::size_t index, std::string_view check);
    void end_visit(Context& context, const Fitter& fitter, bool accepts);

    std::function<void(Stage, std::string)> show_;
    std::unique_ptr<FolderReview> review_;
    TileGrid grid_;
    /// The document's generation when the page was shown. Opening another scene hides the page.
    std::optional<std::uint64_t> shown_over_;
    std::optional<Visit> visit_;
    /// The settings while a slider is held, before they are applied.
    std::optional<ops::FitSettings> model_draft_, folder_draft_;
    ExportOptions export_options_{.with_importer = true};
};

}  // namespace hitlab
