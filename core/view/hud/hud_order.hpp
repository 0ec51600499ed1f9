#pragma once

#include "core/scene/hud.hpp"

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

}  // namespace hitlab
