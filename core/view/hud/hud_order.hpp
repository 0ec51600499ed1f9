#pragma once

#include "core/scene/hud.hpp"

namespace hitlab {

/// Widgets of one panel that are drawn in one call.
struct WidgetBatch {
    std::uint32_t panel = 0;
    std::uint32_t first = 0, count = 0;  ///< Of HudOrder::widgets.
    int queue = 0;
    /// Why it is not part of the batch before it.
    std::string_view reason;
};

struct EffectOrder {
    /// Its target, as far as that exists.
    std::optional<std::uint32_t> panel, widget;
    int sorting_order = 0;
    /// For each of its layers; none if it is hidden.
    std::vector<int> queues;
};

/// The batches and queue numbers of a Hud.
struct HudOrder {
    /// Indices within their panels, from the back to the front. Hidden ones are left out.
    std::vector<std::uint32_t> widgets;
    std::vector<WidgetBatch> batches;
    /// For each of the Hud's.
    std::vector<EffectOrder> effects;
    /// About targets that do not exist.
    std::vector<std::string> warnings;
};

HudOrder order_hud(const Hud& hud);

}  // namespace hitlab
