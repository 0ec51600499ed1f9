#pragma once

#include "app/tools/tool.hpp"
#include "core/view/pick/snapping.hpp"

namespace hitlab {

/// Picks the visible surface under the mouse by two methods that need no collider: GPU depth readback, and a raycast
/// against the visible meshes.
class SurfacePicker {
public:
    /// Shift turns the snapping off.
    void update(Context& context, SnapTo snap);
    void panel(const Context& context);

    /// Returns the exact raycast's hit, after snapping.
    [[nodiscard]] std::optional<Hit> hit() const { return found_ ? std::optional(found_->hit) : std::nullopt; }
    /// Draws a square on a snapped vertex, a dot on a snapped edge, or else a dot at the depth pick. The depth pick is
    /// asynchronous, so it lags by a frame.
    void draw_cursor(Sketch& sketch) const;
    /// Returns "a vertex" or "an edge" while snapping, or else null.
    [[nodiscard]] const char* snapped_to() const;

private:
    /// A depth pick, with the raycast's result for the same pixel.
    struct Request {
        Ray ray;
        std::uint64_t revision = 0;
        LayerMask layers = 0;
        std::optional<double> ray_distance;
        double pixel_size = 0;

        bool operator==(const Request&) const = default;
    };

    LayerMask layers_ = all_layers;
    std::optional<SnappedPoint> found_;
    std::optional<Vec3> by_depth_;
    Request asked_;
    bool waiting_ = false;
    double depth_seconds_ = 0, ray_seconds_ = 0;
    /// The difference between the two methods, in metres and in pixels.
    std::optional<Vec2> difference_;
};

}  // namespace hitlab
