#pragma once

#include "app/tools/tool.hpp"
#include "core/view/pick/snapping.hpp"

namespace hitlab {

/// Finds the visible surface under the mouse in two ways that need no collider: from the depth that the GPU renders
/// there, and by a ray against the visible meshes.
class SurfacePicker {
public:
    /// Shift turns the snapping off.
    void update(Context& context, SnapTo snap);
    void panel(const Context& context);

    /// By the ray, which is exact, and then snapped.
    [[nodiscard]] std::optional<Hit> hit() const { return found_ ? std::optional(found_->hit) : std::nullopt; }
    /// A square on a vertex, a dot on a lit edge, or else a dot where the depth says. That arrives a frame late, since
    /// nothing waits for it.
    void draw_cursor(Sketch& sketch) const;
    /// "a vertex" or "an edge" while it snaps to one.
    [[nodiscard]] const char* snapped_to() const;

private:
    /// A depth pick, with the ray's answer to the same question.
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
    /// Between the two ways, in metres and in pixels.
    std::optional<Vec2> difference_;
};

}  // namespace hitlab
