#pragma once

#include "app/document/readings.hpp"
#include "app/tools/tool.hpp"
#include "core/view/paint/sketch.hpp"
#include "core/view/pick/picking.hpp"

// Shows measurements in the viewport and in the panel.

namespace hitlab {

/// The current measurement also shows its straight line or tape, and its plane.
void draw_measurement(Sketch& sketch, const Readings::Entry& entry, const LengthUnit& unit, bool is_current);
/// Draws a ruler preview from a fixed point to the point under the mouse.
void draw_open_ruler(Sketch& sketch, const Vec3& from, const Vec3& to, const LengthUnit& unit);
/// Draws the shortest attempt of each leg. While `progress` is below 1, it animates through the attempts instead.
void draw_sweeps(Sketch& sketch, std::span<const PlaneSweep> sweeps, double progress);

/// Returns a path's straight distance, which exists even if no surface path does, or a girth's taut tape length.
std::optional<double> shortcut_of(const Readings::Entry& entry);
void describe_reading(const Readings::Entry& entry, const LengthUnit& unit);
void describe_sweeps(const Readings::Entry& entry, const LengthUnit& unit);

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
