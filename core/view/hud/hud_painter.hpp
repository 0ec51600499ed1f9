#pragma once

#include <tuple>

#include "core/scene/hud.hpp"
#include "core/view/draw/screen_shapes.hpp"

namespace hitlab {

/// Widgets of one panel that are drawn in one call.
struct WidgetBatch {
    std::uint32_t panel = 0;
    std::uint32_t first = 0, count = 0;  ///< A range of HudOrder::widgets.
    int queue = 0;
    /// The reason why this batch is separate from the previous one.
    std::string_view reason;
};

struct EffectOrder {
    /// The indices of the effect's target, as far as that exists.
    std::optional<std::uint32_t> panel, widget;
    int sorting_order = 0;
    /// The queue of each layer. It is empty if the effect is hidden.
    std::vector<int> queues;
};

/// The batches and queue numbers of a Hud.
struct HudOrder {
    /// The widgets' indices within their panels, back to front. Hidden widgets are left out.
    std::vector<std::uint32_t> widgets;
    std::vector<WidgetBatch> batches;
    /// One entry for each of Hud::effects.
    std::vector<EffectOrder> effects;
};

HudOrder order_hud(const Hud& hud);

/// Turns a Hud into draw items. It keeps its batches and their vertices until the Hud or the view's size changes.
class HudPainter {
public:
    /// Adds the HUD to `list`, with its effects at `time` seconds.
    void paint(DrawList& list, Font& font, const HudPtr& hud, double time);

    /// Returns how often the batches have been rebuilt.
    [[nodiscard]] std::size_t rebuilds() const { return rebuilds_; }

private:
    void rebuild(const View& view, Font& font);

    HudPtr hud_;
    /// The view's size and scale, and the revision of the font's atlas.
    std::tuple<glm::ivec2, double, std::uint64_t> built_for_;
    HudOrder order_;
    DrawList widgets_;
    std::size_t rebuilds_ = 0;
};

}  // namespace hitlab
