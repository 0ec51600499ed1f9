#include "app/document/viewpoint.hpp"

#include "core/view/pick/framing.hpp"

namespace hitlab {

void Viewpoint::open(const Stage& stage) {
    const std::optional<Camera>& stored = stage.scene().camera;
    *this = {stored ? *stored : opening_camera(stage, aspect), aspect};
}

void Viewpoint::frame_selection(const Document& document) {
    const Aabb selected = document.stage().bounds(document.selection());
    // A level that is one object still has its ground left out.
    const bool is_all = selected.empty() || selected.diagonal() >= 0.99 * document.stage().bounds().diagonal();
    frame(is_all ? main_bounds(document.stage()) : selected);
}

void Viewpoint::cut_roof(const Stage& stage) {
    section_bounds = main_bounds(stage);
    if (section_bounds.empty()) return section.reset();
    // Houses may stand at different heights, so those in view decide.
    const Vec3 middle = clamp(camera.target, section_bounds.min, section_bounds.max);
    const Vec3 reach(camera.focus_distance(), infinity, camera.focus_distance());
    const Aabb in_view{max(section_bounds.min, middle - reach), min(section_bounds.max, middle + reach)};
    section = Plane{upward, roof_cut_height(stage.surfaces(), in_view)};
}

void Viewpoint::cut_across(const Stage& stage, const Vec3& direction) {
    section_bounds = main_bounds(stage);
    if (section_bounds.empty()) return section.reset();
    const Vec3 normal = dot(direction, camera.axes()[2]) < 0 ? -direction : direction;
    section = Plane::through(clamp(camera.target, section_bounds.min, section_bounds.max), normal);
}

void Viewpoint::toggle_isolation(Document& document) {
    if (document.stage().is_isolating()) {
        document.isolate({});
        camera = std::exchange(before_isolation, std::nullopt).value_or(camera);
    } else if (!document.selection().empty()) {
        before_isolation = camera;
        document.isolate(document.selection());
        frame(document.stage().bounds(document.selection()));
    }
}

}  // namespace hitlab
