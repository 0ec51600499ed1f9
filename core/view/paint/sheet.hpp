#pragma once

#include <span>
#include <string>

#include "core/base/image.hpp"
#include "core/collider/shape.hpp"

namespace hitlab {

/// One model on a contact sheet.
struct SheetTile {
    /// The picture is null if there is nothing to show.
    ImagePtr picture;
    std::string name;
    /// A summary of the collider's parts.
    std::string parts;
    std::string verdict;
    Color verdict_color = white;
};

/// The size of a tile's picture, in points.
inline constexpr glm::ivec2 sheet_picture_points{224, 168};

/// Paints the tiles in rows, under a title and a legend of the given shapes. Pictures have `scale` pixels per point.
Image paint_sheet(std::string_view title, std::span<const SheetTile> tiles, std::span<const ShapeType> legend,
                  double scale = 1);

}  // namespace hitlab
