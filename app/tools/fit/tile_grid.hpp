#pragma once

#include "app/document/folder_review.hpp"
#include "app/tools/tool.hpp"
#include "render/picture.hpp"

namespace hitlab {

/// Draws a review's thumbnails in a grid, with one selected.
class TileGrid {
public:
    /// Five of these fit across a window of 1280 points.
    static constexpr glm::ivec2 picture_points{180, 140};

    /// Fills the current window. Returns whether the selected tile was double-clicked.
    bool draw(FolderReview& review);
    void take_keys(const Context& context, const FolderReview& review);

    /// Returns the selected model, which is the first in the order until select() is called.
    [[nodiscard]] std::size_t selected(const FolderReview& review) const {
        return selected_.value_or(review.order()[0]);
    }
    /// Selects a model, and keeps it scrolled into view when the order changes.
    void select(std::size_t index) { selected_ = index; }

private:
    struct Uploaded {
        ImagePtr image;
        std::unique_ptr<GpuPicture> copy;
    };

    bool draw_tile(FolderReview& review, std::size_t index);
    unsigned texture_of(const ImagePtr& image);

    std::optional<std::size_t> selected_;
    /// The selected model and its place in the order, when it was last brought into view.
    std::pair<std::size_t, std::ptrdiff_t> revealed_;
    std::ptrdiff_t columns_ = 1;
    /// The textures that this frame and the previous frame have drawn.
    std::map<const Image*, Uploaded> shown_, shown_before_;
};

}  // namespace hitlab
