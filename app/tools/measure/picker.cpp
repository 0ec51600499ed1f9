#include "app/tools/measure/measure_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/pick/picking.hpp"
#include "render/renderer.hpp"

namespace hitlab {

void SurfacePicker::update(Context& context, SnapTo snap) {
    const Stopwatch polling;
    if (const std::optional<double> depth = waiting_ ? context.renderer.poll_depth_pick() : std::nullopt) {
        waiting_ = false;
        depth_seconds_ += polling.seconds();
        by_depth_ = *depth < infinity ? std::optional(asked_.ray.at(*depth)) : std::nullopt;
        difference_.reset();
        if (by_depth_ && asked_.ray_distance)
            difference_ = Vec2(1, 1 / asked_.pixel_size) * std::abs(*depth - *asked_.ray_distance);
    }
    if (waiting_) context.redraw_in(0);
    found_.reset();
    if (!context.pointer.over) return;
    found_ = snap_to_surface(context.stage(), context.view, context.pointer.pixel,
                             context.pointer.shift ? SnapTo::nothing : snap, layers_);

    const std::optional<Hit> under = context.surface_under_pointer(layers_);
    const Ray& ray = context.pointer.ray;
    const Request request{ray, context.document.revision(), layers_,
                          under ? std::optional(under->distance) : std::nullopt,
                          under ? context.view.pixel_size(context.view.depth(under->point)) : 0};
    if (!waiting_ && request != asked_) {
        const Stopwatch clock;
        context.renderer.begin_depth_pick(depth_pick_frame(context.stage(), context.view, ray, layers_));
        depth_seconds_ = clock.seconds();
        ray_seconds_ =
            time_query(context.stage().surfaces_along(ray), {.ray = ray, .options = {layers_, true}}).seconds;
        asked_ = request;
        waiting_ = true;
        context.redraw_in(0);
    }
}

void SurfacePicker::draw_cursor(Sketch& sketch) const {
    if (!found_) return;
    if (found_->feature == SnappedPoint::Feature::face) {
        if (by_depth_) sketch.marker(*by_depth_, palette::selection, 5);
        return;
    }
    const Vec3& point = found_->hit.point;
    const Pen pen{palette::selection, 2.5, Occlusion::on_top};
    if (found_->feature == SnappedPoint::Feature::edge) {
        sketch.line(found_->edge.first, found_->edge.second, pen);
        return sketch.marker(point, palette::selection, 7);
    }
    const Mat3 axes = sketch.view().axes() * (7 * sketch.view().point_size_at(point));
    const Vec3 rising = axes[0] + axes[1];
    const Vec3 falling = axes[0] - axes[1];
    sketch.path(std::array{point + rising, point + falling, point - rising, point - falling, point + rising}, pen);
    sketch.dot(point, {palette::selection, 4, Occlusion::on_top});
}

const char* SurfacePicker::snapped_to() const {
    if (!found_ || found_->feature == SnappedPoint::Feature::face) return nullptr;
    return found_->feature == SnappedPoint::Feature::edge ? "an edge" : "a vertex";
}

void SurfacePicker::panel(const Context& context) {
    ui::layer_mask("Layers", layers_, context.document.notes().layer_names);
    ui::figure("Depth pick", format_seconds(depth_seconds_),
               "The CPU time to render one pixel and read it back. The dot at the cursor comes from this.");
    ui::figure("Ray", format_seconds(ray_seconds_),
               "The time of a raycast against the visible meshes. A click uses this, since it is exact.");
    ui::figure("Difference", difference_ ? fmt::format("{:.3f} px, {}", difference_->y, format_metres(difference_->x))
                                         : "point at a model");
}

}  // namespace hitlab
