#pragma once

#include "app/document/folder_review.hpp"
#include "app/tools/tool.hpp"
#include "render/picture.hpp"

namespace hitlab {

/// A review's thumbnails in rows, of which one is selected.
class TileGrid {
public:
    /// Five of these fit across a window of 1280 points.
    static constexpr glm::ivec2 picture_points{180, 140};

    /// Fills the current window. True if the selected tile was double-clicked.
    bool draw(FolderReview& review);
    /// The arrows move the selection.
    void take_keys(const Context& context, const FolderReview& review);

    /// The first in the order, until one is chosen.
    [[nodiscard]] std::size_t selected(const FolderReview& review) const {
        return selected_.value_or(review.order()[0]);
    }
    /// And keeps it in view, wherever the order puts it.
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
    /// Those that this frame and the last have shown.
    std::map<const Image*, Uploaded> shown_, shown_before_;
};

}  // namespace hitlab
