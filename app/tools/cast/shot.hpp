#pragma once

#include "core/view/paint/sketch.hpp"
#include "core/view/pick/explain.hpp"

namespace hitlab {

/// One cast, with all that is shown of it.
struct Shot {
    TimedQuery query;
    std::vector<Surprise> surprises;
    /// When a newer one took its place.
    double replaced_at = infinity;
    double fired_at = -infinity;

    static Shot fire(const Stage& stage, const QueryRequest& request);
};

struct ShotStyle {
    double marker_points = 9;
    double line_opacity = 1;
    double marker_opacity = 1;
    bool labels = true;
};

void draw_shot(Sketch& sketch, const Scene& scene, const Shot& shot, const ShotStyle& style);

}  // namespace hitlab
