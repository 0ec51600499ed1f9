#pragma once

#include "core/query/formula.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/render_queue.hpp"

// Ways to find what was hit that need no colliders. Each sees the stage as it was when it was made.

namespace hitlab {

/// The point-to-line formula, on the positions of the drawn objects.
class FormulaPicker {
public:
    FormulaPicker(const Stage& stage, LayerMask layers);

    /// Replaces `hits`, by rising id. The ray must end.
    void pick(const Ray& ray, double threshold, FormulaForm form, std::vector<ObjectId>& hits) const;

private:
    std::vector<ObjectId> ids_;
    PointCloud positions_;
};

/// Projects each drawn object, and tests the cursor against the convex outline of its picture.
class ScreenPicker {
public:
    /// The stage must outlive it.
    ScreenPicker(const Stage& stage, LayerMask layers);

    /// Of the objects under the pixel, the one whose centre is nearest, or no_object. One that reaches behind the eye,
    /// such as the ground, is picked only if no other is.
    [[nodiscard]] ObjectId pick(const View& view, const Vec2& pixel) const;
    /// In pixels, of the part of a drawn object that is in front of the eye.
    [[nodiscard]] std::vector<Vec2> outline(const View& view, ObjectId id) const;

private:
    const Stage& stage_;
    LayerMask layers_;
    /// Points of each model's hull, from the centre of its bounds.
    std::map<const Asset*, std::vector<Vec3>> corners_;
};

/// What the renderer needs to find the depth along a ray through one pixel of a view.
Frame depth_pick_frame(const Stage& stage, const View& view, const Ray& ray, LayerMask layers);
/// The object whose visible surface is at that depth; no_object for an infinite one.
ObjectId object_at_depth(const Stage& stage, const Ray& ray, double depth, LayerMask layers);

/// How one answer differs from the exact one.
struct Disagreement {
    std::vector<ObjectId> false_hits, misses;

    static Disagreement between(std::vector<ObjectId> answer, std::vector<ObjectId> exact);
};

}  // namespace hitlab
