#pragma once

#include "core/scene/camera.hpp"
#include "core/scene/stage.hpp"

namespace hitlab {

enum class SnapTo : std::uint8_t { nothing, vertices, edges, both };

/// A point of a visible surface.
struct SnappedPoint {
    enum class Feature : std::uint8_t { face, edge, vertex };

    Hit hit;
    Feature feature = Feature::face;
    /// The ends of the edge, if the point is on one.
    std::pair<Vec3, Vec3> edge{Vec3(0), Vec3(0)};
};

/// How far from the cursor a vertex or an edge attracts it, in points of the user interface.
inline constexpr double snapping_reach = 10;

/// Returns the nearest visible vertex within reach of a pixel, or else the nearest edge, or else the point under the
/// pixel. The pixel may be just outside a model's outline. An edge between coplanar triangles does not count.
std::optional<SnappedPoint> snap_to_surface(const Stage& stage, const View& view, const Vec2& pixel, SnapTo wanted,
                                            LayerMask layers = all_layers);

}  // namespace hitlab
