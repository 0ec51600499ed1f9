#pragma once

#include <span>
#include <string>

#include "core/base/image.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/shape.hpp"
#include "core/scene/asset.hpp"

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

/// What a thumbnail has where nothing is.
inline constexpr Color thumbnail_background = rgb(0x2a303c);

/// Paints a model under its collider, whose parts have the colours of their types, with a ring round each of `marks`.
/// `model` holds the triangles to show, and `collider` may be null. Lines are `scale` pixels wide. The triangles take
/// their colours and textures from `looks`, and are grey without it. The picture is made by casting rays, so it needs
/// no GL and can be made on any thread.
Image paint_thumbnail(const ColliderPtr& model, const ColliderPtr& collider, std::span<const Vec3> marks,
                      const glm::ivec2& size, double scale = 1, const Asset* looks = nullptr);

}  // namespace hitlab
