#pragma once

#include "core/query/formula.hpp"
#include "core/scene/camera.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/render_queue.hpp"

// Picking methods that need no colliders. Each picker sees the stage as it was when the picker was made.

namespace hitlab {

/// Picks by the point-to-line distance from a ray to the positions of the drawn objects.
class FormulaPicker {
public:
    FormulaPicker(const Stage& stage, LayerMask layers);

    /// Replaces the contents of `hits`, in order of id. The ray's length must be finite.
    void pick(const Ray& ray, double threshold, FormulaForm form, std::vector<ObjectId>& hits) const;

private:
    std::vector<ObjectId> ids_;
    PointCloud positions_;
};

/// Projects each drawn object, and tests the cursor against the convex outline of its picture.
class ScreenPicker {
public:
    /// The stage must outlive the picker.
    ScreenPicker(const Stage& stage, LayerMask layers);

    /// Returns the object under the pixel whose centre is nearest, or no_object. One that reaches behind the eye, such
    /// as the ground, is picked only if no other is.
    [[nodiscard]] ObjectId pick(const View& view, const Vec2& pixel) const;
    /// Returns the outline, in pixels, of the part of a drawn object that is in front of the eye.
    [[nodiscard]] std::vector<Vec2> outline(const View& view, ObjectId id) const;

private:
    const Stage& stage_;
    LayerMask layers_;
    /// Points of each model's convex hull, relative to the centre of its bounds.
    std::map<const Asset*, std::vector<Vec3>> corners_;
};

/// Returns the frame that the renderer needs to find the depth along a ray through one pixel.
Frame depth_pick_frame(const Stage& stage, const View& view, const Ray& ray, LayerMask layers);
/// Returns the object whose visible surface is at that depth, or no_object for an infinite depth.
ObjectId object_at_depth(const Stage& stage, const Ray& ray, double depth, LayerMask layers);

/// The false positives and false negatives of a pick, compared with the exact result.
struct Disagreement {
    std::vector<ObjectId> false_hits, misses;

    static Disagreement between(std::vector<ObjectId> answer, std::vector<ObjectId> exact);
};

enum class SnapTo : std::uint8_t { nothing, vertices, edges, both };

/// A point of a visible surface.
struct SnappedPoint {
    enum class Feature : std::uint8_t { face, edge, vertex };

    Hit hit;
    Feature feature = Feature::face;
    /// The ends of the edge, if the point is on one.
    std::pair<Vec3, Vec3> edge{Vec3(0), Vec3(0)};
};

/// How far from the cursor a vertex or an edge attracts it, in points of the user interface.
inline constexpr double snapping_reach = 10;

/// Returns the nearest visible vertex within reach of a pixel, or else the nearest edge, or else the point under the
/// pixel. The pixel may be just outside a model's outline. An edge between coplanar triangles does not count.
std::optional<SnappedPoint> snap_to_surface(const Stage& stage, const View& view, const Vec2& pixel, SnapTo wanted,
                                            LayerMask layers = all_layers);

}  // namespace hitlab
