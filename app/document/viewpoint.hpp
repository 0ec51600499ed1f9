#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// The viewport's camera, and its width divided by its height.
struct Viewpoint {
    Camera camera;
    double aspect = 1.5;

    void frame(const Aabb& box) { camera.frame(box, aspect); }
    /// Frames the selection, or the whole scene if nothing is selected.
    void frame_selection(const Document& document) {
        const Aabb selected = document.stage().bounds(document.selection());
        if (!selected.empty()) return frame(selected);
        frame(has_godot_scene(document.scene()) ? document.stage().busy_bounds() : document.stage().bounds());
    }
};

}  // namespace hitlab
