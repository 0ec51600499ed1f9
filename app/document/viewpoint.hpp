#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// How the viewport looks at the open scene. None of this is an edit, and a scene file stores only the camera.
struct Viewpoint {
    enum class Tint : std::uint8_t { none, gaps, cost };

    Camera camera;
    /// The viewport's width divided by its height.
    double aspect = 1.5;
    /// What lies above this plane is cut away.
    std::optional<Plane> section;
    /// The box that the section plane slides through.
    Aabb section_bounds;
    bool x_ray = false;
    Tint tint = Tint::none;
    /// The camera to return to when the selection is no longer isolated.
    std::optional<Camera> before_isolation;

    [[nodiscard]] View view(const Stage& stage, const glm::ivec2& size, double scale) const {
        return {camera, size, scale, stage.bounds(), section};
    }

    /// Starts afresh on a scene that has just been opened.
    void open(const Stage& stage);
    void frame(const Aabb& box) { camera.frame(box, aspect); }
    /// Frames the selection, or what matters in the scene if nothing is selected.
    void frame_selection(const Document& document);
    /// Cuts the roofs off the rooms.
    void cut_roof(const Stage& stage);
    /// Cuts away the half of the scene that is nearer to the camera, along a unit direction.
    void cut_across(const Stage& stage, const Vec3& direction);
    /// Shows only the selection and frames it, or else undoes that.
    void toggle_isolation(Document& document);
};

}  // namespace hitlab
