#include "app/tools/throw/ground.hpp"

#include "core/mesh/shapes.hpp"
#include "core/trajectory/launcher.hpp"

namespace hitlab {

void GroundPlane::reset(const Scene& scene) {
    is_on = scene.children(no_object).size() <= 1;
    grounded_.reset();
}

void GroundPlane::update(const Context& context, LayerMask layers) {
    if (!is_on) return grounded_.reset();
    const std::pair subject(context.document.revision(), layers);
    if (std::exchange(made_for_, subject) == subject && grounded_) return;
    const Aabb bounds = context.stage().bounds();
    height_ = bounds.empty() ? 0 : bounds.min.y;
    grounded_ = with_ground(context.stage().colliders(), context.scene().next_id(), bounds, layers);
}

void GroundPlane::draw(Sketch& sketch) const {
    if (!grounded_) return;
    static const RenderMeshPtr disc = make_render_mesh(cylinder_mesh({{0, -0.001, 0}, Vec3(0), 1}, 96), "ground");
    const Camera& camera = sketch.view().camera();
    // The disc sits slightly low, so that the grid and a model's own floor show. From below it would hide everything.
    const Vec3 center(camera.target.x, height_ - 0.001 * camera.focus_distance(), camera.target.z);
    if (camera.position.y > height_)
        sketch.list().add({.name = "Ground", .mesh = disc}, {Mat3(30 * camera.focus_distance()), center},
                          rgb(0x4d5659));
}

}  // namespace hitlab
