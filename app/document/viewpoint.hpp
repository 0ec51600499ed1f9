#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// From where the document is seen.
struct Viewpoint {
    Camera camera;
    /// The viewport's width over its height.
    double aspect = 1.5;

    void frame(const Aabb& box) { camera.frame(box, aspect); }
    /// Or everything, if nothing is selected.
    void frame_selection(const Document& document) {
        const Aabb selected = document.stage().bounds(document.selection());
        frame(selected.empty() ? document.stage().bounds() : selected);
    }
};

}  // namespace hitlab
