#pragma once

#include "app/tools/fit/subject.hpp"
#include "app/tools/gizmo_controls.hpp"
#include "core/fit/hand/part_set.hpp"
#include "core/fit/hand/work_surface.hpp"

namespace hitlab {

/// How far a face, an edge or a vertex attracts a drag, in points.
inline constexpr double stop_reach_points = 9;

/// Marks what a drag has snapped to, and says so.
void draw_stop(Sketch& sketch, const FitSubject& subject, const SnapStops::Stop& stop, const Vec3& at);

/// The handles of the selected parts: one on each face, radius and end of a single part, and a gizmo.
class PartHandles {
public:
    GizmoControls controls{.mode = GizmoMode::scale};

    struct Options {
        /// Returns the surface to snap to. It is called when a drag begins, and may return null.
        std::function<const WorkSurface*()> surface;
        std::optional<Symmetry> symmetry;
    };
    /// Returns the parts as they are with the drag so far, if the mouse has moved while a handle is held.
    std::optional<PartSet> update(const Context& context, const FitSubject& subject, const PartSet& set,
                                  const Options& options);
    void draw(Sketch& sketch, const FitSubject& subject, const PartSet& set) const;

    [[nodiscard]] bool is_held() const { return faces_.is_held() || controls.gizmo.is_held(); }
    [[nodiscard]] bool is_on_a_face() const { return faces_.hot().has_value(); }
    void release() {
        faces_ = {};
        controls.gizmo = {};
    }

private:
    /// What a drag is measured from.
    struct Start {
        FitSubject subject;
        PartSet set;
        Ray ray;
        /// The placement of the last selected part, in the pose.
        Box placement;
        std::array<SnapStops, 3> stops;
    };

    [[nodiscard]] bool has_faces(const PartSet& set) const {
        return controls.mode == GizmoMode::scale && set.selected.size() == 1;
    }
    [[nodiscard]] GizmoPose pose(const FitSubject& subject, const PartSet& set) const;
    /// Returns how much farther a face that has moved along an axis of the placement has to go to reach a stop.
    std::optional<double> pull_on(const Context& context, const PartFace& face, const Vec3& moved);
    std::vector<PartChange> face_drag(const Context& context, const PartFace& face, const Options& options);
    std::vector<PartChange> gizmo_drag(const Context& context, GizmoChange change);

    PointHandles faces_;
    Start start_;
    Vec2 last_pixel_{0};
    /// What the drag has snapped to, and where on the part.
    std::vector<std::pair<SnapStops::Stop, Vec3>> snapped_;
};

}  // namespace hitlab
