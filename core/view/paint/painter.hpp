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
    bool occlusion = true;
    /// Whether models are translucent, so that the colliders inside them show.
    bool x_ray = false;
    /// Whether models are drawn without their colours, which a tint could be confused with.
    bool clay = false;
    /// The pixel under the mouse, if that is over the view.
    std::optional<Vec2> pointer;
    /// Whether the vertex normals of the selected models are drawn.
    bool normals = false;
    /// Coarser levels of detail are used until the picture has at most about this many triangles.
    std::size_t triangle_budget = 20'000'000;
    std::span<const ObjectId> selection;
    /// This object is left out, because a tool draws it.
    ObjectId skipped = no_object;
    /// If only a share of that object needs a collider, this is it, in the object's coordinates.
    ColliderPtr counted_surface;
    /// The time of the HUD's effects, in seconds.
    double time = 0;
    /// In a scene of thousands of objects, one whose radius on screen is below this is drawn as a Speck.
    double speck_pixels = 1;
};

inline constexpr Color clay_color = rgb(0xb4b8c0), x_ray_color = rgb(0xdfe6f2, 22);

/// Returns an item for a model that is drawn without its colours: in clay_color, or for an X-ray in x_ray_color.
DrawItem plain_model_item(bool x_ray);

/// Turns a stage into draw items: culled, instanced, and at the level of detail that each object's size calls for.
class Painter {
public:
    void paint(Sketch& sketch, const Stage& stage, const PaintOptions& options);

    /// Returns a list of only the models on `layers`, in full detail, for depth picking.
    static DrawList paint_for_picking(const View& view, const Stage& stage, LayerMask layers);

private:
    struct ColliderMeshes {
        ColliderPtr collider;
        Mat3 baked{1};
        bool is_trigger = false;
        RenderMeshPtr wire, shell;
        std::uint64_t last_used = 0;
        /// For a collider on bones, this holds each part as a collider of its own.
        std::vector<ColliderPtr> separate_parts;
    };

    class ColliderLayers;

    void paint_colliders(DrawList& list, const Stage& stage, std::span<const ObjectId> ids,
                         const PaintOptions& options);
    void paint_collider(ColliderLayers& layers, const ColliderPtr& collider, Affine transform, bool selected,
                        bool is_trigger, const PaintOptions& options);
    const std::vector<ColliderPtr>& parts_of(const ColliderPtr& collider, bool is_trigger);
    /// Returns the cached meshes of a collider. If the linear part of `transform` is baked into them, it is reset.
    ColliderMeshes& meshes_of(const ColliderPtr& collider, Affine& transform, bool is_trigger);

    std::unordered_multimap<const Collider*, ColliderMeshes> colliders_;
    HudPainter hud_;
    std::uint64_t frame_ = 0;
    std::size_t prepared_count_ = 0;
    /// The allowed LOD error, in pixels. It adapts from frame to frame to meet the triangle budget.
    double tolerance_ = 0.5;
};

}  // namespace hitlab
