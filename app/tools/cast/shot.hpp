#pragma once

#include "app/ui/widgets.hpp"
#include "core/query/request.hpp"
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

/// The sizes of the sphere, the capsule and the box that the Cast tool sweeps or places.
class ShapeFields {
public:
    enum class Kind : std::uint8_t { sphere, capsule, box };

    /// Resets all three shapes to sizes that match a sphere of this radius.
    void reset(double radius);
    void edit(Kind kind);
    void apply_to(QueryRequest& request, Kind kind) const;

private:
    double radius_ = 0.25, height_ = 1.5;
    Vec3 size_{0.5};
    Mat3 axes_{1};
    ui::RotationField rotation_;
};

}  // namespace hitlab
