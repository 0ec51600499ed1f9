#include "app/tools/measure/picker.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/pick/picking.hpp"
#include "render/renderer.hpp"

namespace hitlab {

void SurfacePicker::update(Context& context) {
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
    hit_ = context.pointer.over ? context.surface_under_pointer(layers_) : std::nullopt;
    if (!context.pointer.over) return;

    const Ray& ray = context.pointer.ray;
    const Request request{ray, context.document.revision(), layers_,
                          hit_ ? std::optional(hit_->distance) : std::nullopt,
                          hit_ ? context.view.pixel_size(context.view.depth(hit_->point)) : 0};
    if (!waiting_ && request != asked_) {
        const Stopwatch clock;
        context.renderer.begin_depth_pick(depth_pick_frame(context.stage(), context.view, ray, layers_));
        depth_seconds_ = clock.seconds();
        ray_seconds_ = time_query(context.stage().surfaces(), {.ray = ray, .options = {layers_, true}}).seconds;
        asked_ = request;
        waiting_ = true;
        context.redraw_in(0);
    }
    if (hit_ && snaps_) {
        Corners corners = context.scene()[hit_->object].model->model().mesh.corners(hit_->triangle);
        for (Vec3& corner : corners) corner = context.stage().world_transform(hit_->object)(corner);
        hit_->point =
            *std::ranges::min_element(corners, {}, [&](const Vec3& corner) { return distance(corner, hit_->point); });
    }
}

void SurfacePicker::panel(const Context& context) {
    ui::toggle("Snap to vertices", snaps_);
    ui::layer_mask("Layers", layers_, context.document.notes().layer_names);
    ui::figure("Depth pick", format_seconds(depth_seconds_),
               "The processor's time to render one pixel and read it back. The dot at the cursor comes from this.");
    ui::figure("Ray", format_seconds(ray_seconds_),
               "A ray against the visible meshes. A click uses this, since it is exact.");
    ui::figure("Difference", difference_ ? fmt::format("{:.3f} px, {}", difference_->y, format_metres(difference_->x))
                                         : "point at a model");
}

}  // namespace hitlab
