#pragma once

#include <unordered_map>

#include "core/scene/stage.hpp"
#include "core/view/hud/hud_painter.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

enum class ColliderStyle : std::uint8_t { off, wireframe, shells };

struct PaintOptions {
    ColliderStyle colliders = ColliderStyle::shells;
    bool grid = true;
    bool shadows = true;
    /// Short lines along the normals of the selected models.
    bool normals = false;
    /// Coarser levels of detail are used until the picture has at most about this many triangles.
    std::size_t triangle_budget = 20'000'000;
    std::span<const ObjectId> selection;
    /// An object that a tool draws in its own way.
    ObjectId skipped = no_object;
    /// In seconds, for the effects among the scene's panels.
    double time = 0;
    /// Among thousands of objects, one with a radius under this is drawn as a single patch.
    double speck_pixels = 1;
};

/// Turns a stage into draw items: culled, instanced, and at the level of detail that each object's size calls for.
class Painter {
public:
    void paint(Sketch& sketch, const Stage& stage, const PaintOptions& options);

    /// Only the models on `layers`, in full detail, for depth picking.
    static DrawList paint_for_picking(const View& view, const Stage& stage, LayerMask layers);

private:
    struct ColliderLooks {
        ColliderPtr collider;
        Mat3 baked{1};
        RenderMeshPtr wire, shell;
        std::uint64_t last_used = 0;
        /// For one on bones, each part as a collider of its own.
        std::vector<ColliderPtr> apart;
    };

    class ColliderLayers;

    void paint_colliders(DrawList& list, const Stage& stage, std::span<const ObjectId> ids,
                         const PaintOptions& options);
    void paint_collider(ColliderLayers& layers, const ColliderPtr& collider, Affine transform, bool selected,
                        ColliderStyle style);
    const std::vector<ColliderPtr>& parts_of(const ColliderPtr& collider);
    /// The looks of a collider under `transform`, which loses what had to be baked into them.
    ColliderLooks& looks_of(const ColliderPtr& collider, Affine& transform);

    std::unordered_multimap<const Collider*, ColliderLooks> colliders_;
    HudPainter hud_;
    std::uint64_t frame_ = 0;
    /// How far a level of detail may stray, in pixels. It adapts from frame to frame to meet the triangle budget.
    double tolerance_ = 0.5;
};

}  // namespace hitlab
