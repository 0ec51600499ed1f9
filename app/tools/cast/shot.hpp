#pragma once

#include "core/view/paint/sketch.hpp"
#include "core/view/pick/explain.hpp"

namespace hitlab {

/// One cast, with everything that the window shows of it.
struct Shot {
    TimedQuery query;
    std::vector<Surprise> surprises;
    /// The time at which a newer cast replaced this one.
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
