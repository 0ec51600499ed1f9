#pragma once

#include "core/base/image.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

/// What a thumbnail has where nothing is.
inline constexpr Color thumbnail_background = rgb(0x2a303c);

/// Paints a model in grey under its collider, whose parts have the colours of their types, with a ring round each of
/// `marks`. `model` holds the model's triangles, and `collider` may be null. Lines are `scale` pixels wide.  The
/// picture is made by casting rays, so it needs no GL and can be made on any thread.
Image paint_thumbnail(const ColliderPtr& model, const ColliderPtr& collider, std::span<const Vec3> marks,
                      const glm::ivec2& size, double scale = 1);

}  // namespace hitlab
