#pragma once

#include <tuple>

#include "core/view/draw/screen_shapes.hpp"
#include "core/view/hud/hud_order.hpp"

namespace hitlab {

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
